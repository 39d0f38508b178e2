package dev.hiptrace.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** The browser on PATH, headless and kept off the network. */
public final class Chromium {
  private static final List<String> NAMES =
      List.of("chromium", "chromium-browser", "google-chrome");

  private Chromium() {}

  public static Path launcher() {
    return Stream.of(System.getenv("PATH").split(":", -1))
        .flatMap(folder -> NAMES.stream().map(name -> Path.of(folder, name)))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseGet(Chromium::leaveTestOut);
  }

  /** {@code ./dev test} gathers such lines, and in CI fails for them. */
  private static Path leaveTestOut() {
    StackWalker.StackFrame test =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .filter(f -> f.getClassName().endsWith("Test"))
                        .reduce((inner, outer) -> outer))
            .orElseThrow();
    String line = test.getClassName() + "." + test.getMethodName() + " needs Chromium on PATH";
    System.err.println("Not run: " + line);
    return Assumptions.abort(line);
  }

  /** Loads a page, and returns its DOM and the program that the launcher turned into. */
  public static Visit visit(Path page, Path scratch) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(launcher().toString(), "--headless", "--disable-gpu", "--disable-quic"));
    command.addAll(
        List.of("--no-first-run", "--disable-background-networking", "--disable-component-update"));
    command.addAll(
        List.of(
            "--disable-sync",
            "--window-size=1400,1000",
            "--user-data-dir=" + scratch.resolve("profile")));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    command.addAll(List.of("--dump-dom", page.toUri().toString()));
    Path dom = scratch.resolve("dom.html");
    Path log = scratch.resolve("chromium.log");
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(dom.toFile())
            .redirectError(log.toFile())
            .start();
    String program = "";
    for (int waits = 0; !browser.waitFor(20, TimeUnit.MILLISECONDS); waits++) {
      program = browser.info().command().orElse(program);
      if (waits == 6000) {
        browser.destroyForcibly();
      }
    }
    assertThat(browser.exitValue()).as(Files.readString(log)).isZero();
    return new Visit(Files.readString(dom), Path.of(program));
  }

  public record Visit(String dom, Path program) {}
}
