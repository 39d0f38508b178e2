package dev.hiptrace.replay.findings;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The same code loaded again and again. A trace does not hold a module's bytes, so a module is
 * known by its file's name, or else by the first kernel that the thread looks up after loading it.
 */
final class ModuleReloads implements Rule {
  private static final int MIN_LOADS = 5;
  private static final int MAX_THREADS = 10_000;

  private record Load(Origin origin, int device, long beginNs, long durationNs) {}

  /** The name is empty if none is known. */
  private record Loaded(String name, int device) {}

  private final LongObjectHashMap<Load> unnamed = new LongObjectHashMap<>();
  private final Sites<Loaded> sites = new Sites<>();

  @Override
  public void observe(ApiCall call) {
    if (call.category() == ApiCall.Category.MODULE_LOAD && Records.succeeded(call)) {
      if (unnamed.size() == MAX_THREADS) {
        countUnnamed();
      }
      Load load =
          new Load(
              Origin.ofCall(call),
              call.device().orElse(-1),
              call.beginNs(),
              Records.durationNs(call));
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
      sites.addRecord(load.origin, new Loaded(name, load.device), load.beginNs, load.durationNs, 0);
    }
  }

  private void countUnnamed() {
    LongStream.of(unnamed.keys().toArray())
        .sorted()
        .forEach(thread -> count(unnamed.remove(thread), ""));
  }

  @Override
  public List<Problem> conclude(Jvm jvm) {
    countUnnamed();
    Map<List<String>, Sites.Site<String>> repeated = new LinkedHashMap<>();
    Map<List<String>, Integer> devices = new HashMap<>();
    for (Sites.Site<Loaded> site : sites.byCaller(jvm)) {
      if (site.count() >= MIN_LOADS) {
        List<String> module = List.of(site.caller(), site.key().name);
        repeated.merge(module, site.withKey(site.key().name), Sites.Site::plus);
        devices.merge(module, 1, Integer::sum);
      }
    }
    // Any other name may be a file's.
    KernelLabels labels =
        new KernelLabels(
            repeated.values().stream().map(Sites.Site::key).filter(name -> name.startsWith("_Z")));
    return repeated.entrySet().stream()
        .map(entry -> finding(entry.getValue(), devices.getOrDefault(entry.getKey(), 1), labels))
        .toList();
  }

  private static Problem finding(Sites.Site<String> site, int devices, KernelLabels labels) {
    String name = KernelNames.demangle(site.key());
    return site.aboutTime(
            "repeated-module-load",
            "Repeated module loads",
            "%s was loaded %s on %s, which took %s."
                .formatted(
                    name.isEmpty() ? "A module" : "The module with " + labels.of(name),
                    Units.count(site.count(), "time"),
                    Units.count(devices, "GPU"),
                    Units.time(site.timeNs())),
            "Compile and load it once for each device, and keep the kernel's handle.")
        .inFramework("Create the model, session or plan once, and reuse it.")
        .savingNs(site.timeNs() / site.count() * (site.count() - devices))
        .withKernel(labels.ifShorter(name) == null ? null : name);
  }
}
