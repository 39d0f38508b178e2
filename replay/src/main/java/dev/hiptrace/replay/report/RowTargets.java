package dev.hiptrace.replay.report;

import dev.hiptrace.replay.job.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Finds what a row of the summary's tables is about: a column's heading says what its names are.
 */
final class RowTargets {
  private static final List<String> UNREPORTED =
      List.of("Launches that never reported completion", "Launches not yet reported complete");

  private RowTargets() {}

  /** Takes the row's names by their headings. The first target that has records is the row's. */
  static List<Target> of(Map<String, String> names) {
    String idleAt = names.get("Host code at");
    if (idleAt != null) {
      return ofIdleTime(idleAt, names.getOrDefault("while", ""));
    }
    for (String heading : UNREPORTED) {
      String kernel = names.get(heading);
      if (kernel != null) {
        return ofUnreported(names, kernel);
      }
    }
    return List.of(narrowed(names));
  }

  private static Target narrowed(Map<String, String> names) {
    Target target = new Target();
    names.forEach((heading, text) -> narrow(target, heading, text));
    return target;
  }

  /** The name is a kernel's, or else that of the function which asked for a copy or a fill. */
  private static List<Target> ofUnreported(Map<String, String> names, String name) {
    List<Target> targets = List.of(narrowed(names), narrowed(names));
    targets.get(0).on(LaneKind.CALLS).fact = new Fact(Fact.KERNEL, name);
    targets.get(1).on(LaneKind.CALLS).name = name;
    return targets;
  }

  /** A gap is known by its chief cause, so a lesser one leads to its samples, calls or pauses. */
  private static List<Target> ofIdleTime(String line, String activity) {
    boolean isLine = !line.startsWith("(") || line.equals(Origin.NO_PATH);
    List<Target> targets = new ArrayList<>();
    for (LaneKind lane : List.of(LaneKind.IDLE, LaneKind.SAMPLES, LaneKind.CALLS)) {
      Target target = new Target().on(lane);
      target.activity = activity.isEmpty() ? null : activity;
      targets.add(target);
    }
    targets.add(isLine ? new Target().on(LaneKind.STREAM) : new Target().of(Category.PAUSE));
    targets.forEach(target -> target.frame = isLine ? line : null);
    return targets;
  }

  private static void narrow(Target target, String heading, String text) {
    switch (heading) {
      case "Kernel" -> target.on(LaneKind.STREAM).name = text;
      case "API call" -> target.on(LaneKind.CALLS).name = text;
      case "Range" -> target.on(LaneKind.RANGES).name = text;
      case "External id" -> target.fact = new Fact(Fact.EXTERNAL_ID, text);
      case "Java caller" -> {
        target.caller = text;
        if (target.lanes == null) {
          target.on(LaneKind.STREAM, LaneKind.CALLS);
        }
      }
      case "Copy" -> narrowToCopy(target, text);
      case "while" -> target.activity = text.isEmpty() ? null : text;
      case "Feeding threads at" ->
          target.on(LaneKind.SAMPLES).of(Category.LOCKED).frame =
              text.startsWith("(") ? null : text;
      case "Calls in flight when the process died" ->
          target.on(LaneKind.CALLS).of(Category.FAILED).name = text;
      case "process" -> target.in(List.of(text));
      case "Slowest process" -> target.on(LaneKind.STREAM).in(List.of(text.split(", ", 2)[0]));
      default -> {}
    }
  }

  private static void narrowToCopy(Target target, String text) {
    if (text.endsWith("migrated") || text.endsWith("faults")) {
      target.on(LaneKind.MIGRATIONS).name = text;
      return;
    }
    String[] parts = text.split(", ", 2);
    boolean hasDirection = parts[0].contains(" to ");
    target.on(LaneKind.STREAM).name = (hasDirection ? "copy " : "") + parts[0];
    target.fact = parts.length == 2 ? new Fact(Fact.HOST_MEMORY, parts[1]) : null;
  }
}
