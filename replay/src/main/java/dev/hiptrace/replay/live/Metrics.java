package dev.hiptrace.replay.live;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.replay.live.Exposition.Family;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Trace;
import java.util.List;

/** A job's totals as metrics, of which {@code docs/live.md} has the list. */
final class Metrics {
  static final int MAX_PROCESSES = 500;

  private final CappedCounters kernels;
  private final CappedCounters callers;

  Metrics(int maxLabels) {
    kernels = new CappedCounters(maxLabels);
    callers = new CappedCounters(maxLabels);
  }

  /** The picture must rank only what was not in an earlier one. */
  String update(Picture picture) {
    kernels.add(picture.ranking().ops());
    callers.add(picture.ranking().callers());
    Exposition out = new Exposition();
    picture.caveats().forEach(out::comment);
    out.family("simulated", "1 if the GPUs were simulated, so that times say nothing about a GPU.")
        .add(picture.job().simulated() ? 1 : 0);
    Family states = out.family("processes", "Traced JVMs, by state.");
    for (Standing.State state : Standing.State.values()) {
      long count = picture.standings().stream().filter(one -> one.state() == state).count();
      states.add(count, "state", Text.words(state));
    }
    List<Standing> shown = picture.livingAndNewestFirst().stream().limit(MAX_PROCESSES).toList();
    processes(shown, out);
    devices(shown, out);
    losses(shown, out);
    kernels(out);
    callers(out);
    return out.toString();
  }

  private static void processes(List<Standing> standings, Exposition out) {
    Family tracing = out.family("tracing", "1 while the JVM runs and tracing is on.");
    Family seen =
        out.family("last_seen_timestamp_seconds", "When the JVM last gave a sign of life.");
    Family calls = out.family("calls_total", "Calls of HIP or CUDA.");
    Family callTime = out.family("call_seconds_total", "Time in those calls, over all threads.");
    for (Standing one : standings) {
      String[] labels = {"process", nameOf(one.jvm())};
      Trace trace = one.jvm().trace();
      boolean isOn =
          one.state() == Standing.State.RUNNING || one.state() == Standing.State.STARTING;
      tracing.add(isOn ? 1 : 0, labels);
      seen.addSeconds(trace.toEpochNs(trace.endNs()), labels);
      if (one.jvm().coverage().recordsCalls()) {
        calls.add(one.calls().calls, labels);
        callTime.addSeconds(one.calls().callNs, labels);
      }
    }
  }

  private static void devices(List<Standing> standings, Exposition out) {
    Family info = out.family("gpu_info", "Always 1; the labels say which GPU a device is.");
    Family busy = out.family("gpu_busy_seconds_total", "Time in which the JVM had ops on the GPU.");
    Family ops = out.family("gpu_ops_total", "Kernels, copies and fills.");
    Family held = out.family("gpu_memory_bytes", "Device memory that traced calls hold.");
    for (Standing one : standings) {
      String process = nameOf(one.jvm());
      for (int ordinal : one.devices()) {
        String device = ordinal < 0 ? "unknown" : Integer.toString(ordinal);
        String[] labels = {"process", process, "device", device};
        String name = ProcessFacts.deviceProperty(one.jvm(), ordinal, "name").orElse("");
        String address = ProcessFacts.deviceProperty(one.jvm(), ordinal, "pciAddress").orElse("");
        info.add(1, "process", process, "device", device, "name", name, "pci_address", address);
        if (one.jvm().coverage().recordsOps()) {
          busy.addSeconds(one.use(ordinal).busyNs(), labels);
          ops.add(one.use(ordinal).ops(), labels);
        }
        Long bytes = one.held(ordinal);
        if (bytes != null) {
          held.add(bytes, labels);
        }
      }
    }
  }

  /** Every cause has a series from the start, so that the first loss is an increase. */
  private static void losses(List<Standing> standings, Exposition out) {
    Family records = out.family("lost_records_total", "Records that are missing from the trace.");
    Family gaps = out.family("gaps", "Gaps of unknown size in the trace.");
    for (Standing one : standings) {
      String process = nameOf(one.jvm());
      for (Lost.Cause cause : Lost.Cause.values()) {
        long count =
            one.losses().stream()
                .filter(lost -> lost.cause() == cause)
                .mapToLong(lost -> lost.count().orElse(0))
                .sum();
        records.add(count, "process", process, "cause", Text.lowerCamel(cause));
      }
      long unknown = one.losses().stream().filter(lost -> lost.count().isEmpty()).count();
      gaps.add(unknown, "process", process);
    }
  }

  private void kernels(Exposition out) {
    Family time = out.family("kernel_gpu_seconds_total", "GPU time by kernel or kind of copy.");
    Family ops = out.family("kernel_ops_total", "Ops by kernel or kind of copy.");
    kernels
        .byLabel()
        .forEach(
            (name, cost) -> {
              time.addSeconds(cost.gpuNs, "kernel", name);
              ops.add(cost.ops, "kernel", name);
            });
  }

  private void callers(Exposition out) {
    Family gpuTime = out.family("caller_gpu_seconds_total", "GPU time by Java line.");
    Family ops = out.family("caller_ops_total", "Ops by Java line.");
    Family calls = out.family("caller_calls_total", "Calls of HIP or CUDA by Java line.");
    Family callTime = out.family("caller_call_seconds_total", "Time in calls by Java line.");
    callers
        .byLabel()
        .forEach(
            (name, cost) -> {
              gpuTime.addSeconds(cost.gpuNs, "caller", name);
              ops.add(cost.ops, "caller", name);
              calls.add(cost.calls, "caller", name);
              callTime.addSeconds(cost.callNs, "caller", name);
            });
  }

  /** Always with the host, so that it does not depend on the job's other JVMs. */
  private static String nameOf(Jvm jvm) {
    return jvm.label().contains("@")
        ? jvm.label()
        : jvm.trace().pid() + "@" + jvm.host() + jvm.label().replaceFirst("^-?\\d+", "");
  }
}
