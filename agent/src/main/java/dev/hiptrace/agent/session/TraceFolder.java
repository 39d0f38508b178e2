package dev.hiptrace.agent.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.hiptrace.agent.options.Options;
import dev.hiptrace.agent.probe.Probe;
import dev.hiptrace.agent.probe.ProbeLibrary;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Makes a JVM's own folder under {@code out}, and says in it which process this is. */
final class TraceFolder {
  private static final int MAX_ATTEMPTS = 1000;

  private TraceFolder() {}

  static Path create(Options options) throws IOException {
    String host = kernelText("/proc/sys/kernel/hostname");
    String pid = Long.toString(ProcessHandle.current().pid());
    LocalDateTime now =
        LocalDateTime.ofEpochSecond(Instant.now().getEpochSecond(), 0, ZoneOffset.UTC);
    // A formatter is slow to start, and toString leaves zero seconds out.
    String time =
        (now.toString().replace("-", "").replace(":", "") + "00")
            .substring(0, "20261231T235959".length());
    Path out = Files.createDirectories(options.out.toAbsolutePath()).normalize();
    Path folder = createUnique(out, host.replace('/', '_') + "-" + pid + "-" + time);
    try {
      Probe.open(folder, options);
    } catch (IOException e) {
      delete(folder);
      throw e;
    }
    List<String> process = new ArrayList<>();
    Collections.addAll(
        process, "pid", pid, "host", host, "epochOffsetNs", Long.toString(epochOffsetNs()));
    Collections.addAll(process, "javaVersion", Runtime.version().toString());
    Collections.addAll(process, "javaVendor", System.getProperty("java.vendor"));
    Collections.addAll(process, "agentVersion", agentVersion());
    Collections.addAll(process, "mode", options.mode, "stacks", options.stacks);
    Collections.addAll(process, "domains", String.join(",", options.domains));
    if (!options.api.isEmpty()) {
      Collections.addAll(process, "api", String.join(",", options.api));
    }
    Probe.defineProcess(process);
    return folder;
  }

  /** Containers that share a folder may share a host name and a pid too. */
  private static Path createUnique(Path out, String name) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return ProbeLibrary.createPrivateFolder(
            out.resolve(attempt == 1 ? name : name + "-" + attempt));
      } catch (FileAlreadyExistsException taken) {
        if (attempt == MAX_ATTEMPTS) {
          throw taken;
        }
      }
    }
  }

  /** What to add to a time in the trace to get nanoseconds since 1970. */
  static long epochOffsetNs() {
    // The first call is slow, and would skew the second.
    Probe.nowNs();
    Instant now = Instant.now();
    long traceNs = Probe.nowNs();
    return epochNs(now) - traceNs;
  }

  static long epochNs(Instant instant) {
    return Instant.EPOCH.until(instant, ChronoUnit.NANOS);
  }

  /** InetAddress would ask a name server. */
  private static String kernelText(String file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readAllBytes(), UTF_8).strip();
    }
  }

  private static String agentVersion() throws IOException {
    try (InputStream in = requireNonNull(TraceFolder.class.getResourceAsStream("/version"))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Deletes a folder that holds only files, unless someone has cleared it away already. */
  static void delete(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }
}
