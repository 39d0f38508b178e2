package dev.hiptrace.replay.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which records of the timeline a finding or a row is about: those that have all that is given. The
 * page's {@code targets.js} does the matching.
 */
final class Target {
  public @Nullable List<LaneKind> lanes;
  public @Nullable List<Category> categories;
  public @Nullable List<String> processes;
  public @Nullable Integer device;
  public @Nullable String name;

  /** The Java caller, with or without its package. */
  public @Nullable String caller;

  /** Any frame of the stack. */
  public @Nullable String frame;

  /** What most of a gap went on; of any other record, its name. */
  public @Nullable String activity;

  /** Of a gap, the line whose work ended it. */
  public @Nullable String waitingFor;

  public @Nullable Fact fact;

  Target on(LaneKind... kinds) {
    lanes = List.of(kinds);
    return this;
  }

  Target in(List<String> labels) {
    processes = labels.stream().map(Page::name).toList();
    return this;
  }

  Target of(Category... some) {
    categories = List.of(some);
    return this;
  }
}
