package dev.hiptrace.replay.terminal;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.text.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command's two outputs: data on stdout, messages on stderr. */
@Command
public final class Streams {
  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  public PrintWriter out() {
    return requireNonNull(command).commandLine().getOut();
  }

  public PrintWriter err() {
    return requireNonNull(command).commandLine().getErr();
  }

  public void say(String message) {
    err().println("hiptrace: " + Text.printable(message));
  }

  public static boolean isTerminal(int descriptor) {
    try {
      String file = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return file.startsWith("/dev/pts/") || file.startsWith("/dev/tty");
    } catch (IOException closed) {
      return false;
    }
  }
}
