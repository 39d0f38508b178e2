package dev.hiptrace.replay.summary;

import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.idle.Activities;
import dev.hiptrace.replay.text.Table;
import dev.hiptrace.replay.text.Table.Cell;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** What the host did while the GPUs idled, and the locks that their threads waited for. */
final class HostTables {
  private static final int CALLERS_SHOWN = 2;

  private final Summary summary;
  private final int maxRows;
  private final int maxCallers;

  HostTables(Summary summary, int maxRows, boolean wholeStacks) {
    this.summary = summary;
    this.maxRows = maxRows;
    maxCallers = wholeStacks ? Integer.MAX_VALUE : CALLERS_SHOWN;
  }

  Table idle() {
    Summary.Idle idle =
        requireNonNullElse(summary.idle(), new Summary.Idle(0, List.of(), List.of()));
    return Table.of(
            "Idle time",
            "GPU idle, share, while, Host code at, called from",
            idle.stacks(),
            maxRows,
            stack ->
                List.of(
                    Cell.time(stack.ns()),
                    Cell.share(stack.ns(), idle.explainedNs()),
                    Cell.name(stack.activity()),
                    Cell.name(stack.line()),
                    callers(stack)))
        .withNotes(notes(idle));
  }

  private List<String> notes(Summary.Idle idle) {
    List<String> notes = new ArrayList<>();
    idle.meanwhile().stream()
        .limit(Math.max(1, maxRows / 4))
        .filter(stack -> stack.ns() >= idle.explainedNs() / 20 && stack.cause() != null)
        .forEach(
            stack ->
                notes.add(
                    "For %s of that, the thread waited while another was %s at %s."
                        .formatted(Units.time(stack.ns()), stack.activity(), stack.line())));
    if (idle.stacks().stream()
        .limit(maxRows)
        .anyMatch(stack -> stack.activity().equals(Activities.UNSAMPLED))) {
      notes.add(Activities.UNSAMPLED + ": no sample shows it; the line launched the next work.");
    }
    if (summary.devices().stream().anyMatch(device -> device.processes().size() > 1)) {
      notes.add("These are gaps in each process's own work, which another may have filled.");
    } else {
      long idleNs =
          summary.devices().stream().mapToLong(gpu -> requireNonNullElse(gpu.idleNs(), 0L)).sum();
      long restNs = idleNs - idle.explainedNs();
      if (restNs > idleNs / 10) {
        notes.add(
            "Another %s of idle time lies in short gaps, or before the first kernel."
                .formatted(Units.time(restNs)));
      }
    }
    return notes;
  }

  Table locks() {
    Summary.Locks locks = requireNonNullElse(summary.locks(), new Summary.Locks(0, 0, List.of()));
    return Table.of(
        "Time on locks",
        "on locks, share, threads, while, Feeding threads at, called from",
        locks.stacks(),
        maxRows,
        stack ->
            List.of(
                Cell.time(stack.ns()),
                Cell.share(stack.ns(), locks.feedersNs()),
                stack.threads() == null ? Cell.UNKNOWN : Cell.count(stack.threads()),
                Cell.name(stack.activity()),
                Cell.name(stack.line()),
                callers(stack)));
  }

  /** Innermost first, since the line stands to their left. */
  private Cell callers(Summary.HostStack stack) {
    List<String> callers = stack.callers();
    StringJoiner text = new StringJoiner(" < ");
    for (int i = 0; i < Math.min(callers.size(), maxCallers); i++) {
      text.add(Text.withoutPackage(callers.get(callers.size() - 1 - i)));
    }
    if (callers.size() > maxCallers) {
      text.add("...");
    }
    return Cell.name(text.toString());
  }
}
