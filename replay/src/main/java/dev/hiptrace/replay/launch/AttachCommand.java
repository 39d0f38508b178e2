package dev.hiptrace.replay.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
    Path process = Path.of("/proc", Long.toString(pid));
    checkIsJvm(process);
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
      load(visibleJar(process), request);
      return report(Files.readString(answerFile));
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

  private void load(String jar, String request) throws IOException {
    if ((jar + "=" + request).getBytes(UTF_8).length >= MAX_REQUEST_BYTES) {
      throw new Failure(
          Failure.BAD_USAGE,
          "the options and paths come to more than " + MAX_REQUEST_BYTES + " bytes");
    }
    try {
      VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
      try {
        jvm.loadAgent(jar, request);
      } finally {
        jvm.detach();
      }
    } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException e) {
      throw new Failure(Failure.OTHER, "cannot attach to " + pid + ": " + e.getMessage());
    }
  }

  private int report(String answer) {
    String[] lines = answer.split("\n", 2);
    if (lines.length < 2) {
      throw new Failure(
          Failure.OTHER,
          "JVM " + pid + " gave no answer; it needs JDK 22 or later, and its stderr may say more");
    }
    if (!lines[0].equals("ok")) {
      throw new Failure(Failure.OTHER, "JVM " + pid + ": " + lines[1]);
    }
    requireNonNull(spec).commandLine().getOut().println(Text.printable(pid + ": " + lines[1]));
    return 0;
  }
}
