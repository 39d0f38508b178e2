package dev.hiptrace.replay.doctor;

import dev.hiptrace.gpu.Gpu;
import dev.hiptrace.gpu.GpuException;
import java.io.IOException;
import java.io.Reader;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Whether this machine can record a trace. */
final class MachineChecks {
  private final Checklist list;

  MachineChecks(Checklist list) {
    this.list = list;
  }

  void run() throws IOException {
    java();
    agent();
    deviceFiles();
    runtime();
    currentFolder();
    folderForTheProbe();
  }

  private void java() {
    list.ok(
        "Java "
            + Runtime.version()
            + " in "
            + System.getProperty("java.home")
            + " runs this command");
    Stream.of(System.getenv().getOrDefault("PATH", "").split(":", -1))
        .map(folder -> Path.of(folder, "java"))
        .filter(Files::isExecutable)
        .findFirst()
        .ifPresent(this::javaOnPath);
  }

  private void javaOnPath(Path java) {
    Properties release = new Properties();
    try (Reader in =
        Files.newBufferedReader(java.toRealPath().resolve("../../release").normalize())) {
      release.load(in);
    } catch (IOException notInAJdk) {
      list.note("cannot tell the version of " + java + "; the agent needs Java 22 or later");
      return;
    }
    String version = release.getProperty("JAVA_VERSION", "").replace("\"", "");
    if (version.matches("(2[2-9]|[3-9]\\d)\\b.*")) {
      list.ok("java on PATH is " + version);
    } else {
      list.problem("java on PATH is " + version, "Start the application with Java 22 or later.");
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

  private void runtime() {
    try {
      Gpu gpu = Gpu.open();
      list.ok(gpu.runtime() + (gpu.simulated() ? ", on simulated GPUs" : ""));
      for (int device = 0; device < gpu.deviceCount(); device++) {
        list.ok("GPU " + device + ": " + gpu.name(device) + " at " + gpu.pciAddress(device));
      }
      if (gpu.runtime().startsWith("CUDA")) {
        cupti();
      }
    } catch (GpuException e) {
      list.problem(
          String.valueOf(e.getMessage()),
          "To record, install ROCm or NVIDIA's driver, or set LD_LIBRARY_PATH. Reading a trace needs neither.");
    }
  }

  private void cupti() {
    String toolkit = System.getenv().getOrDefault("CUDA_HOME", "/usr/local/cuda");
    for (String folder : List.of("", toolkit + "/lib64/", toolkit + "/extras/CUPTI/lib64/")) {
      for (String name : List.of("libcupti.so", "libcupti.so.13", "libcupti.so.12")) {
        if (loads(folder + name)) {
          list.ok("CUPTI is " + folder + name);
          return;
        }
      }
    }
    list.problem(
        "no libcupti.so, which tracing CUDA needs, on LD_LIBRARY_PATH or in " + toolkit,
        "Install it, or give the agent cupti=PATH. The agent also looks in conda and Python environments.");
  }

  private static boolean loads(String library) {
    try {
      SymbolLookup.libraryLookup(library, Arena.global());
      return true;
    } catch (IllegalArgumentException absent) {
      return false;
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

  /** The agent unpacks its native library in the first of these that it can run code from. */
  private void folderForTheProbe() throws IOException {
    for (String name : List.of(System.getProperty("java.io.tmpdir"), "/dev/shm", "")) {
      Path folder = Path.of(name).toAbsolutePath();
      if (Files.isDirectory(folder) && Files.isWritable(folder) && allowsCode(folder)) {
        list.ok("may load the agent's native library from " + folder);
        return;
      }
    }
    list.problem(
        "the temporary folder is read-only or mounted noexec",
        "Start the application with -Djava.io.tmpdir=DIR.");
  }

  private static boolean allowsCode(Path folder) throws IOException {
    Path file = Files.createTempFile(folder, "hiptrace-doctor", "");
    try {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
      return Files.isExecutable(file);
    } finally {
      Files.delete(file);
    }
  }
}
