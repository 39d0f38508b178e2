package dev.hiptrace.replay.instances;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.measure.Durations;
import dev.hiptrace.replay.text.Table;
import dev.hiptrace.replay.text.Table.Cell;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Lays {@link Instances} out for a terminal. */
public final class InstanceText {
  private final Instances instances;
  private final int maxRows;
  private final String noun;

  private InstanceText(Instances instances, int maxRows) {
    this.instances = instances;
    this.maxRows = maxRows;
    // A table's headings come with commas between them.
    noun = Text.printable(instances.by()).replace(", ", ",");
  }

  public static void print(Instances instances, int maxRows, int maxNameLength, PrintWriter out) {
    InstanceText text = new InstanceText(instances, maxRows);
    out.println(text.headline());
    instances.caveats().forEach(caveat -> out.println(Text.printable(caveat)));
    Stream.of(text.kinds(), text.values(), text.slowest())
        .forEach(table -> table.print(out, maxNameLength));
  }

  /** The times of several kinds together would describe none of them. */
  private String headline() {
    Durations.Statistics time = instances.time();
    String count = "By " + noun + ": " + Units.count(time.count(), "instance");
    return time.count() == 0 || !instances.kinds().isEmpty()
        ? count + "."
        : "%s, p50 %s, p99 %s, max %s."
            .formatted(
                count,
                Cell.time(time.p50Ns()).text(),
                Cell.time(time.p99Ns()).text(),
                Units.time(time.maxNs()));
  }

  private Table kinds() {
    return Table.of(
        "Kinds",
        "count, total, p50, p99, max, Each " + noun,
        instances.kinds(),
        maxRows,
        kind -> row(kind.time(), Cell.name(kind.name())));
  }

  private Table values() {
    return Table.of(
        "Values",
        "count, total, p50, p99, max, GPU time, ops, Uses of each " + noun,
        instances.values(),
        maxRows,
        value ->
            row(
                value.uses(),
                Cell.time(value.opsNs()),
                Cell.count(value.ops()),
                Cell.name(value.value())));
  }

  private static List<Cell> row(Durations.Statistics time, Cell... rest) {
    boolean any = time.count() > 0;
    return Stream.concat(
            Stream.of(
                Cell.count(time.count()),
                any ? Cell.time(time.totalNs()) : Cell.UNKNOWN,
                Cell.time(time.p50Ns()),
                Cell.time(time.p99Ns()),
                any ? Cell.time(time.maxNs()) : Cell.UNKNOWN),
            Stream.of(rest))
        .toList();
  }

  private Table slowest() {
    List<Instances.Slow> slowest = instances.slowest();
    boolean between = slowest.stream().anyMatch(slow -> slow.parts().betweenNs() > 0);
    boolean processes = instances.processes() > 1;
    Table table =
        Table.of(
            "Slowest",
            "time, began, GPU time, waiting for GPU, locks, GC, host code, "
                + (between ? "between, " : "")
                + ("Slowest " + noun)
                + (processes ? ", process" : "")
                + ", reason",
            slowest,
            maxRows,
            slow -> {
              List<Cell> cells = new ArrayList<>();
              cells.addAll(List.of(Cell.time(slow.durationNs()), Cell.time(slow.beginNs())));
              cells.addAll(cells(slow.parts(), between));
              cells.add(Cell.name(slow.name()));
              if (processes) {
                cells.add(Cell.name(slow.process()));
              }
              cells.add(Cell.whole(reason(slow.reason())));
              return cells;
            });
    return slowest.isEmpty() ? table : table.withNotes(notes(slowest.get(0), between));
  }

  private static List<Cell> cells(Instances.Parts parts, boolean between) {
    return Stream.of(
            Cell.time(parts.gpuNs()),
            Cell.time(parts.waitingForGpuNs()),
            Cell.time(parts.locksNs()),
            Cell.time(parts.gcNs()),
            Cell.time(parts.hostNs()),
            Cell.time(parts.betweenNs()))
        .limit(between ? 6 : 5)
        .toList();
  }

  private static String reason(Instances.Reason reason) {
    return reason.part().words()
        + (reason.what() == null ? "" : ": " + reason.what())
        + (reason.line() == null ? "" : " at " + Text.withoutPackage(reason.line()));
  }

  private List<String> notes(Instances.Slow first, boolean between) {
    List<String> notes = new ArrayList<>();
    if (first.usual() != null) {
      notes.add("The usual one of the first row's kind has " + usual(first.usual()) + ".");
    }
    if (between) {
      notes.add("between: no thread had it, as while a task waits in a pool's queue.");
    }
    if (first.parts().locksNs() == null) {
      notes.add("The trace has no samples, so time on locks counts as host code.");
    }
    notes.add(
        "To narrow any command to the first row, add "
            + first.filter().stream().map(InstanceText::quoted).collect(joining(" ")));
    return notes;
  }

  private static String usual(Instances.Parts parts) {
    List<Part> order =
        List.of(Part.GPU, Part.WAITING_FOR_GPU, Part.LOCKS, Part.GC, Part.HOST, Part.BETWEEN);
    List<Cell> cells = cells(parts, true);
    StringJoiner text = new StringJoiner(", ").setEmptyValue("no time");
    for (int i = 0; i < cells.size(); i++) {
      if (requireNonNull(cells.get(i).value()).longValue() > 0) {
        text.add(cells.get(i).text() + " " + order.get(i).words());
      }
    }
    return text.toString();
  }

  /** A value is the application's text, and must stay text in a shell. */
  private static String quoted(String word) {
    return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
