package dev.hiptrace.it.safety;

import dev.hiptrace.it.harness.Needs;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Running;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A mount namespace of a test's own, which goes when it is closed. */
final class Mounts implements AutoCloseable {
  private final Running holder;

  /** Runs shell commands in it, with the folders as {@code $1}, {@code $2} and so on. */
  Mounts(String commands, Path... folders) {
    Needs.require(
        Output.of("sh", "-c", "unshare -Urm mount -t tmpfs none /tmp").exitCode() == 0,
        "user and mount namespaces (unshare -Urm)");
    List<String> command =
        new ArrayList<>(
            List.of("unshare", "-Urm", "sh", "-ec", commands + "; echo ready; exec cat", "sh"));
    Stream.of(folders).map(Path::toString).forEach(command::add);
    holder = new Running(new ProcessBuilder(command));
    holder.awaitOutput("ready");
  }

  /** What to put before a command to run it in the namespace. */
  String[] enter(Path workingFolder) {
    return new String[] {
      "nsenter",
      "-U",
      "-m",
      "--preserve-credentials",
      "-t",
      "" + holder.pid(),
      "env",
      "-C",
      workingFolder.toString()
    };
  }

  /** A path by which this process sees what the namespace has at {@code path}. */
  Path view(Path path) {
    return Path.of("/proc/" + holder.pid() + "/root" + path);
  }

  @Override
  public void close() {
    holder.close();
  }
}
