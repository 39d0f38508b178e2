package dev.hiptrace.replay.doctor;

import dev.hiptrace.replay.text.Text;
import java.io.PrintWriter;

/** The lines that {@code hiptrace doctor} prints. */
final class Checklist {
  private final PrintWriter out;

  Checklist(PrintWriter out) {
    this.out = out;
  }

  void ok(String fact) {
    print("ok", fact);
  }

  void note(String fact) {
    print("note", fact);
  }

  void problem(String fact, String remedy) {
    print("problem", fact);
    print("", remedy);
  }

  /** Flushed, since the next check may load a driver that hangs. */
  private void print(String verdict, String text) {
    out.printf("%-8s %s%n", verdict, Text.printable(text)).flush();
  }
}
