package dev.hiptrace.replay.findings;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.JavaPath;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The same code loaded again and again. A trace does not hold a module's bytes, so a module is
 * known by its file's name, or else by the first kernel that the thread looks up after loading it.
 */
final class ModuleReloads implements Rule {
  private static final int MIN_LOADS = 5;
  private static final int MAX_THREADS = 10_000;

  private record Load(@Nullable JavaPath path, int device, long durationNs) {}

  private final LongObjectHashMap<Load> unnamed = new LongObjectHashMap<>();
  private final Sites<String> sites = new Sites<>();

  @Override
  public void observe(ApiCall call) {
    if (call.category() == ApiCall.Category.MODULE_LOAD && Records.succeeded(call)) {
      if (unnamed.size() == MAX_THREADS) {
        countUnnamed();
      }
      Load load =
          new Load(call.path().orElse(null), call.device().orElse(-1), Records.durationNs(call));
      count(unnamed.put(call.threadId(), load), "");
      nameLastLoad(call);
    } else if (!unnamed.isEmpty()
        && (call.name().endsWith("GetFunction") || call.name().endsWith("GetKernel"))) {
      nameLastLoad(call);
    }
  }

  private void nameLastLoad(ApiCall call) {
    for (ApiCall.Argument argument : call.arguments()) {
      if (argument.value() instanceof String name) {
        count(unnamed.remove(call.threadId()), name);
      }
    }
  }

  private void count(@Nullable Load load, String name) {
    if (load != null) {
      // Each device needs a copy of its own.
      String where = Records.deviceName(load.device);
      String what = name.isEmpty() ? "A module" : "The module with " + KernelNames.demangle(name);
      sites.add(load.path, what + " was loaded on " + where, 1, load.durationNs, 0);
    }
  }

  private void countUnnamed() {
    LongStream.of(unnamed.keys().toArray())
        .sorted()
        .forEach(thread -> count(unnamed.remove(thread), ""));
  }

  @Override
  public List<Finding> conclude(Jvm jvm) {
    countUnnamed();
    return sites.byCaller(jvm).stream()
        .filter(site -> site.count() >= MIN_LOADS)
        .map(
            site ->
                site.aboutTime(
                    "repeated-module-load",
                    "Repeated module loads",
                    "%s %s, which took %s."
                        .formatted(
                            site.key(),
                            Units.count(site.count(), "time"),
                            Units.time(site.timeNs())),
                    "Compile and load it once for each device, and keep the kernel's handle."))
        .toList();
  }
}
