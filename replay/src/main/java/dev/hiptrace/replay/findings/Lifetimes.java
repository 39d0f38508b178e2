package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.GpuApi;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.measure.Resources;
import dev.hiptrace.replay.measure.Resources.Kind;
import dev.hiptrace.replay.measure.Resources.Resource;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Resources that are made again and again, are never released, or leave no room for others. */
final class Lifetimes implements Rule, Resources.Listener {
  private static final int MIN_REMADE = 20;
  private static final int MAX_SPARE = 1 << 19;

  private record Remade(Kind kind, GpuApi api) {}

  private final Resources resources = new Resources(this);
  private final Leftovers leftovers = new Leftovers();
  private final OutOfMemory outOfMemory = new OutOfMemory();
  private final Sites<Remade> remade = new Sites<>();

  /** For each path, what it cost to release those of its resources that are not yet made again. */
  private final Map<Origin, Deque<Long>> releaseCosts = new HashMap<>();

  private int spareCount;
  private boolean forgotSpare;

  @Override
  public void observe(ApiCall call) {
    resources.add(call);
    if (call.awaitsOp()) {
      leftovers.noteWork(call.beginNs());
    }
  }

  @Override
  public void observeOther(ApiCall call) {
    resources.addOther(call);
  }

  @Override
  public void created(Resource resource) {
    outOfMemory.created(resource);
    if (!resource.selected()) {
      return;
    }
    leftovers.noteWork(resource.createdNs());
    Deque<Long> spare = releaseCosts.get(resource.origin());
    if (spare != null && !spare.isEmpty()) {
      spareCount--;
      remade.add(
          resource.origin(),
          new Remade(resource.kind(), resource.api()),
          1,
          resource.costNs() + spare.pop(),
          resource.bytes());
    }
  }

  @Override
  public void released(Resource resource, long timeNs, long costNs) {
    outOfMemory.released(resource, timeNs);
    if (!resource.selected()) {
      return;
    }
    leftovers.noteRelease(resource, timeNs);
    // Events are cheap, and stream-ordered allocations come from a pool already.
    boolean cheap = resource.kind() == Kind.EVENT || resource.isStreamOrdered();
    forgotSpare |= !cheap && spareCount == MAX_SPARE;
    if (!cheap && spareCount < MAX_SPARE) {
      spareCount++;
      releaseCosts.computeIfAbsent(resource.origin(), unused -> new ArrayDeque<>(1)).push(costNs);
    }
  }

  @Override
  public void refused(Resources.Refusal refusal) {
    outOfMemory.refused(refusal);
  }

  @Override
  public List<Problem> conclude(Jvm jvm) {
    resources.finish(jvm.coverage());
    if (forgotSpare) {
      jvm.coverage()
          .noteLimit(
              "There were too many releases to follow: allocation churn may be understated.");
    }
    List<Resource> unreleased = resources.unreleased();
    List<Problem> problems = new ArrayList<>(outOfMemory.conclude(jvm, unreleased));
    remade.byCaller(jvm).stream()
        .filter(site -> site.count() >= MIN_REMADE)
        .forEach(site -> problems.add(churn(site)));
    List<Resource> selected = unreleased.stream().filter(Resource::selected).toList();
    problems.addAll(leftovers.conclude(jvm, resources.isExact() ? selected : List.of()));
    return problems;
  }

  private static Problem churn(Sites.Site<Remade> site) {
    String size = site.bytes() == 0 ? "" : " of " + Units.bytes(site.bytes() / site.count());
    return site.aboutTime(
            "allocation-churn",
            "Allocation churn",
            "%s, a %s%s was released and then made again, which took %s."
                .formatted(
                    Units.count(site.count(), "time"),
                    Text.words(site.key().kind),
                    size,
                    Units.time(site.timeNs())),
            site.key().kind == Kind.DEVICE_BUFFER
                ? "Allocate once and reuse, or use "
                    + site.key().api.pooledAllocator()
                    + ": a free also waits for the GPU."
                : "Make it once, outside the loop, and reuse it.")
        .inFramework(
            "Turn on the framework's memory pool, or reuse its arrays and sessions from step to step.");
  }
}
