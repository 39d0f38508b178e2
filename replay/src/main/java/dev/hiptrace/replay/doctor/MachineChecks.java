package dev.hiptrace.replay.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.replay.machine.CodeFolder;
import dev.hiptrace.replay.text.KernelNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Whether this machine can record a trace. */
final class MachineChecks {
  private static final String TESTED_RELEASES = "8, 11, 17, 21, and 22 to 25";
  private static final Pattern FULL_VERSION = Pattern.compile("full version \"([^\"]+)");

  private final Checklist list;

  MachineChecks(Checklist list) {
    this.list = list;
  }

  void run() throws IOException {
    java();
    agent();
    deviceFiles();
    new RuntimeChecks(list).run();
    currentFolder();
    FileSystemCheck.run(Path.of("hiptrace-out"), list);
    folderForTheProbe();
    if (!KernelNames.canDemangle()) {
      list.note("cannot load libstdc++.so.6, so kernels' C++ names are shown mangled");
    }
  }

  private void java() {
    list.ok(
        "Java "
            + Runtime.version()
            + " in "
            + System.getProperty("java.home")
            + " runs this command");
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      list.note("that Java lacks the module jdk.attach, which 'hiptrace attach' needs");
    }
    Stream.of(System.getenv().getOrDefault("PATH", "").split(":", -1))
        .map(folder -> Path.of(folder, "java"))
        .filter(Files::isExecutable)
        .findFirst()
        .ifPresent(this::javaOnPath);
  }

  private void javaOnPath(Path java) {
    String version = versionOf(java).orElse(null);
    if (version == null) {
      list.note("cannot tell the version of " + java + "; the agent needs Java 8 or later");
    } else if (version.matches("(1\\.8|11|17|2[1-5])\\b.*")) {
      list.ok("java on PATH is " + version);
    } else if (version.matches("1\\.[0-7]\\b.*")) {
      list.problem("java on PATH is " + version, "Start the application with Java 8 or later.");
    } else {
      list.note("java on PATH is " + version + "; the agent is made for Java " + TESTED_RELEASES);
    }
  }

  /** Not every JDK has the file {@code release}, and this flag starts no JVM. */
  private static Optional<String> versionOf(Path java) {
    ProcessBuilder command = new ProcessBuilder(java.toString(), "-fullversion");
    try (InputStream said = command.redirectErrorStream(true).start().getInputStream()) {
      Matcher version = FULL_VERSION.matcher(new String(said.readAllBytes(), UTF_8));
      return version.find() ? Optional.of(version.group(1)) : Optional.empty();
    } catch (IOException cannotRun) {
      return Optional.empty();
    }
  }

  private void agent() {
    Path jar =
        Path.of(System.getProperty("hiptrace.home", ""), "lib", "hiptrace-agent.jar").normalize();
    if (Files.isReadable(jar)) {
      list.ok("the agent is " + jar);
    } else {
      list.problem("no agent at " + jar, "Unpack the whole archive, and run its bin/hiptrace.");
    }
  }

  private void deviceFiles() throws IOException {
    List<Path> files = new ArrayList<>(list("/dev", "{kfd,nvidiactl,nvidia-uvm,nvidia[0-9]*}"));
    if (files.isEmpty()) {
      list.note(
          "no GPU driver: neither /dev/kfd nor /dev/nvidiactl is there (a container needs --device or --gpus)");
      return;
    }
    if (Files.exists(Path.of("/dev/kfd"))) {
      files.addAll(list("/dev/dri", "renderD*"));
    }
    for (Path file : files) {
      if (Files.isReadable(file) && Files.isWritable(file)) {
        list.ok("may use " + file);
      } else {
        String group = Files.readAttributes(file, PosixFileAttributes.class).group().getName();
        list.problem("may not use " + file, "Join the group " + group + ", and log in again.");
      }
    }
  }

  private static List<Path> list(String folder, String glob) throws IOException {
    if (!Files.isDirectory(Path.of(folder))) {
      return List.of();
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(folder), glob)) {
      return StreamSupport.stream(files.spliterator(), false).sorted().toList();
    }
  }

  private void currentFolder() {
    Path folder = Path.of("").toAbsolutePath();
    if (Files.isWritable(folder)) {
      list.ok("may write traces to " + folder);
    } else {
      list.problem("may not write traces to " + folder, "Give the agent out=DIR.");
    }
  }

  private void folderForTheProbe() {
    CodeFolder.find()
        .ifPresentOrElse(
            folder -> list.ok("may load the agent's native library from " + folder),
            () ->
                list.problem(
                    "the temporary folder is read-only or mounted noexec",
                    "Start the application with -Djava.io.tmpdir=DIR."));
  }
}
