package dev.hiptrace.replay.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.terminal.Streams;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.InfoCmp.Capability;

/** The whole terminal, which is left as it was found, also after a signal. */
final class Screen implements AutoCloseable {
  /** What {@link #key} gives once the terminal has gone. */
  static final int HUNG_UP = -1;

  /** A terminal may not know its size. */
  private static final Size USUAL_SIZE = new Size(80, 24);

  private final Terminal terminal;
  private final Attributes found;
  private boolean closed;

  static boolean isAvailable() {
    return Streams.isTerminal(0)
        && Streams.isTerminal(1)
        && !requireNonNullElse(System.getenv("TERM"), "dumb").startsWith("dumb");
  }

  Screen() throws IOException {
    terminal = TerminalBuilder.builder().encoding(UTF_8).nativeSignals(false).build();
    found = terminal.enterRawMode();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    // Ctrl-Z would hand the shell a terminal in this state.
    Attributes raw = terminal.getAttributes();
    raw.setControlChar(Attributes.ControlChar.VSUSP, 0);
    terminal.setAttributes(raw);
    terminal.puts(Capability.enter_ca_mode);
    terminal.puts(Capability.cursor_invisible);
  }

  Size size() {
    Size size = terminal.getSize();
    return size.getColumns() > 0 && size.getRows() > 0 ? size : USUAL_SIZE;
  }

  /** Shows the lines from the top and the footer at the bottom, each cut to fit. */
  synchronized void draw(List<String> lines, String footer, Size size) {
    if (closed) {
      return;
    }
    PrintWriter out = terminal.writer();
    for (int row = 0; row < size.getRows(); row++) {
      String line = row == size.getRows() - 1 ? footer : row < lines.size() ? lines.get(row) : "";
      terminal.puts(Capability.cursor_address, row, 0);
      // Some terminals scroll once the last column has been written.
      out.print(new AttributedString(line).columnSubSequence(0, size.getColumns() - 1));
      terminal.puts(Capability.clr_eol);
    }
    terminal.flush();
  }

  /** The next key, or a negative number if none was pressed in time. */
  int key(long timeoutMs) throws IOException {
    return terminal.reader().read(timeoutMs);
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      terminal.puts(Capability.cursor_normal);
      terminal.puts(Capability.exit_ca_mode);
      terminal.flush();
      terminal.setAttributes(found);
    }
  }
}
