package dev.hiptrace.agent.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.agent.jdk.PrivateFiles;
import dev.hiptrace.agent.jdk.Resources;
import dev.hiptrace.agent.jdk.WorkingFolder;
import dev.hiptrace.agent.options.Options;
import dev.hiptrace.agent.probe.Probe;
import dev.hiptrace.instrumentation.Streams;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Makes a JVM's own folder under {@code out}, and says in it which process this is. */
final class TraceFolder {
  private static final int MAX_ATTEMPTS = 1000;

  private TraceFolder() {}

  static Path create(Probe probe, Options options) throws IOException {
    String host = hostName();
    String pid = Long.toString(probe.pid());
    LocalDateTime now =
        LocalDateTime.ofEpochSecond(Instant.now().getEpochSecond(), 0, ZoneOffset.UTC);
    // A formatter is slow to start, and toString leaves zero seconds out.
    String time =
        (now.toString().replace("-", "").replace(":", "") + "00")
            .substring(0, "20261231T235959".length());
    Path out = Files.createDirectories(WorkingFolder.resolve(options.out));
    Path folder =
        createUnique(WorkingFolder.tidy(out), host.replace('/', '_') + "-" + pid + "-" + time);
    try {
      probe.open(folder, options);
    } catch (IOException e) {
      PrivateFiles.deleteFolder(folder);
      throw e;
    }
    List<String> process = new ArrayList<>();
    Collections.addAll(
        process, "pid", pid, "host", host, "epochOffsetNs", Long.toString(probe.epochOffsetNs()));
    Collections.addAll(process, "javaVersion", System.getProperty("java.runtime.version"));
    Collections.addAll(process, "javaVendor", System.getProperty("java.vendor"));
    Collections.addAll(process, "agentVersion", new String(Resources.read("version"), UTF_8));
    Collections.addAll(process, "mode", options.mode, "stacks", options.stacks);
    Collections.addAll(process, "domains", String.join(",", options.domains));
    if (!options.api.isEmpty()) {
      Collections.addAll(process, "api", String.join(",", options.api));
    }
    // 'hiptrace run' gives all JVMs of its command one id, by which a reader tells runs apart.
    String run = System.getenv("HIPTRACE_RUN");
    if (run != null) {
      Collections.addAll(process, "run", run);
    }
    if (options.syncLaunches) {
      Collections.addAll(process, "syncLaunches", "true");
      probe.notice("syncLaunches=on waited after each launch, so times are not a normal run's");
    }
    probe.defineProcess(process);
    return folder;
  }

  /** Containers that share a folder may share a host name and a pid too. */
  private static Path createUnique(Path out, String name) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return PrivateFiles.createFolder(out.resolve(attempt == 1 ? name : name + "-" + attempt));
      } catch (FileAlreadyExistsException taken) {
        if (attempt == MAX_ATTEMPTS) {
          throw taken;
        }
      }
    }
  }

  /** InetAddress would ask a name server. */
  private static String hostName() throws IOException {
    try (InputStream in = new FileInputStream("/proc/sys/kernel/hostname")) {
      return new String(Streams.readAll(in), UTF_8).trim();
    }
  }
}
