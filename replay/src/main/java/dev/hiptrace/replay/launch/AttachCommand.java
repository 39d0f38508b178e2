package dev.hiptrace.replay.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code hiptrace attach}. The agent's {@code AttachRequest} describes the exchange. */
@Command(
    name = "attach",
    description = "Controls tracing in a JVM that is running, with or without the agent.",
    customSynopsis =
        "hiptrace attach PID start|pause|resume|stop|status [--out DIR] [KEY=VALUE...]",
    footer = {
      "%nExamples:",
      "  hiptrace attach 4242 start --out /tmp/traces",
      "  hiptrace attach 4242 stop"
    })
public final class AttachCommand implements Callable<Integer> {
  /** What the JDK's attach protocol carries before release 24. */
  private static final int MAX_REQUEST_BYTES = 1024;

  private static final long SIGQUIT_BIT = 1L << 2;

  enum Action {
    START,
    PAUSE,
    RESUME,
    STOP,
    STATUS
  }

  @Spec private @Nullable CommandSpec spec;
  @Mixin private AgentOptions options = new AgentOptions();

  @Parameters(index = "0", paramLabel = "PID", description = "The JVM's process id.")
  private long pid;

  @Parameters(
      index = "1",
      paramLabel = "ACTION",
      description = "start, pause, resume, stop or status.")
  private Action action = Action.STATUS;

  @Parameters(
      index = "2..*",
      paramLabel = "KEY=VALUE",
      description = "The agent's options, for a first start.")
  private List<String> words = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    words.forEach(options::add);
    if (action != Action.START && !options.isEmpty()) {
      throw new Failure(Failure.BAD_USAGE, "only start takes options");
    }
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      throw new Failure(
          Failure.OTHER,
          "attach needs the module jdk.attach, which the Java in "
              + System.getProperty("java.home")
              + " lacks; set JAVA_HOME to a full JDK");
    }
    Path process = Path.of("/proc", Long.toString(pid));
    checkIsJvm(process);
    checkSurvivesSignal(process);
    // The JVM may be in a container, with files of its own.
    Path root = process.resolve("root");
    Path answerFile = createFor(process, ".txt");
    try {
      String request =
          String.join(
              "\n",
              "attach",
              action.name().toLowerCase(Locale.ROOT),
              "/" + root.relativize(answerFile),
              options.isEmpty() ? "" : options.text());
      Optional<String> complaint = load(visibleJar(process), request);
      return report(Files.readString(answerFile), complaint);
    } finally {
      Files.deleteIfExists(answerFile);
    }
  }

  /** Attaching sends SIGQUIT, which ends a process that is no JVM. */
  private void checkIsJvm(Path process) throws IOException {
    if (!Files.exists(process)) {
      throw new Failure(Failure.OTHER, "there is no process " + pid);
    }
    if (!Files.readString(process.resolve("maps"), ISO_8859_1).contains("/libjvm.so")) {
      throw new Failure(Failure.OTHER, "process " + pid + " is not a JVM");
    }
  }

  /**
   * A JVM that is not listening yet gets the signal too. Under {@code -Xrs} it has no handler, and
   * JDK 17 does not look before it sends.
   */
  private void checkSurvivesSignal(Path process) throws IOException {
    Properties status = new Properties();
    try (InputStream in = Files.newInputStream(process.resolve("status"))) {
      status.load(in);
    }
    long caught = Long.parseUnsignedLong(status.getProperty("SigCgt", "0"), 16);
    String ownPid = status.getProperty("NSpid", Long.toString(pid)).replaceFirst(".*\\s", "");
    if ((caught & SIGQUIT_BIT) == 0
        && !Files.exists(process.resolve("root/tmp/.java_pid" + ownPid))) {
      throw new Failure(
          Failure.OTHER,
          "cannot attach to " + pid + ": it is still starting, or does not allow it");
    }
  }

  private static Path createFor(Path process, String suffix) throws IOException {
    Path file = Files.createTempFile(process.resolve("root/tmp"), "hiptrace-", suffix);
    return Files.setOwner(file, Files.getOwner(process));
  }

  private static String visibleJar(Path process) throws IOException {
    Path jar = AgentOptions.jar();
    if (Files.exists(Path.of(process + "/root" + jar))) {
      return jar.toString();
    }
    Path copy = Files.write(createFor(process, ".jar"), Files.readAllBytes(jar));
    copy.toFile().deleteOnExit();
    return "/" + process.resolve("root").relativize(copy);
  }

  private Optional<String> load(String jar, String request) throws IOException {
    if ((jar + "=" + request).getBytes(UTF_8).length >= MAX_REQUEST_BYTES) {
      throw new Failure(
          Failure.BAD_USAGE,
          "the options and paths come to more than " + MAX_REQUEST_BYTES + " bytes");
    }
    return AgentLoading.load(pid, jar, request);
  }

  /** The answer outranks the complaint: a newer JDK takes JDK 8's word for success for an error. */
  private int report(String answer, Optional<String> complaint) {
    String[] lines = answer.split("\n", 2);
    if (lines.length < 2) {
      throw new Failure(
          Failure.OTHER,
          complaint
              .map(text -> "cannot attach to " + pid + ": " + text)
              .orElse("JVM " + pid + " gave no answer; its stderr may say why"));
    }
    if (!lines[0].equals("ok")) {
      throw new Failure(Failure.OTHER, "JVM " + pid + ": " + lines[1]);
    }
    requireNonNull(spec).commandLine().getOut().println(Text.printable(pid + ": " + lines[1]));
    return 0;
  }
}
