package dev.hiptrace.it.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Needs;
import dev.hiptrace.it.harness.Output;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A terminal emulator with a shell on a pseudo-terminal, in a tmux server of the test's own. */
final class Tmux implements AutoCloseable {
  private static final long LIMIT_SECONDS = 180;

  private final Path socket;

  Tmux(Path folder) {
    Needs.require(Output.of("sh", "-c", "command -v tmux").exitCode() == 0, "tmux");
    socket = folder.resolve("tmux");
    run("new-session", "-d", "-x", 100, "-y", 30, "-c", folder, "env 'PS1=$ ' sh");
  }

  String run(Object... arguments) {
    Stream<Object> tmux = Stream.of("tmux", "-u", "-f", "/dev/null", "-S", socket);
    return Output.of(Stream.concat(tmux, Stream.of(arguments)).toArray()).succeeded().stdout();
  }

  void enter(String line) {
    run("send-keys", "-l", line);
    press("Enter");
  }

  void press(String key) {
    run("send-keys", key);
  }

  /** Whether a program has taken over the screen, and hidden the cursor. */
  boolean isTakenOver() {
    String flags = run("display-message", "-p", "#{alternate_on}#{cursor_flag}").strip();
    assertThat(flags).isIn("10", "01");
    return flags.equals("10");
  }

  /** Waits until the screen has a match, in which a dot also stands for a line's end. */
  String await(String regex) {
    Pattern wanted = Pattern.compile(regex, Pattern.DOTALL);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(LIMIT_SECONDS);
    while (true) {
      String screen = run("capture-pane", "-p");
      if (wanted.matcher(screen).find()) {
        return screen;
      }
      assertThat(deadline - System.nanoTime()).as("%s in:%n%s", regex, screen).isPositive();
      LockSupport.parkNanos(200_000_000);
    }
  }

  @Override
  public void close() {
    run("kill-server");
  }
}
