package dev.hiptrace.replay.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.replay.Recording;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A recording that readers take for a running JVM's, since another process holds its lock. */
final class LiveRecording implements AutoCloseable {
  static final class LockHolder {
    public static void main(String[] arguments) throws IOException {
      try (FileChannel status = FileChannel.open(Path.of(arguments[0]), StandardOpenOption.WRITE);
          var _ = status.lock()) {
        System.out.println();
        System.in.read();
      }
    }
  }

  final Recording app;
  private final Process holder;

  LiveRecording(Path folder, long pid) throws IOException {
    app = new Recording(folder, pid);
    app.trace.properties(DefinitionKind.PROCESS, "epochOffsetNs", "0");
    app.trace.status(StatusWord.ENDED, 0);
    runUntil(0);
    holder =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-Xint",
                "-cp",
                System.getProperty("java.class.path"),
                LockHolder.class.getName(),
                folder.resolve(Layout.STATUS_FILE).toString())
            .start();
    assertThat(holder.getInputStream().read()).isEqualTo('\n');
  }

  /** Lets time pass until this long after the start, and shows readers all records so far. */
  void runUntil(long sinceStartMs) throws IOException {
    app.pass(Recording.START_NS + sinceStartMs * Recording.MS - app.now());
    app.trace.status(StatusWord.LAST_SEEN_NS, app.now());
    app.trace.publish();
  }

  void kill() {
    holder.destroyForcibly().onExit().join();
  }

  @Override
  public void close() throws IOException {
    kill();
    app.close();
  }
}
