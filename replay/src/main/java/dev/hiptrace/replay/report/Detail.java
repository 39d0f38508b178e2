package dev.hiptrace.replay.report;

import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Occupancy;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.ThreadRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a click on a record shows beyond its label. Most records end up in blocks, so the values are
 * put into words only for those that do not.
 *
 * @param launcher of an op, the thread that launched it
 * @param work what all runs of one launch have in common
 * @param occasion what may differ from request to request
 */
record Detail(
    @Nullable Long launcher, @Nullable Work work, @Nullable Occasion occasion, List<Fact> notes) {
  static final Detail NONE = of(List.of());

  record Work(
      String thread,
      boolean inferred,
      @Nullable String launchCall,
      @Nullable String kernel,
      @Nullable Shape shape,
      long bytes,
      @Nullable Boolean pageable,
      int result) {}

  record Shape(
      GpuOp.Dimensions grid,
      GpuOp.Dimensions block,
      long registers,
      long sharedBytes,
      @Nullable Double occupancy) {}

  record Occasion(List<String> ranges, OptionalLong id, Map<String, String> context) {}

  static Detail of(List<Fact> notes) {
    return new Detail(null, null, null, notes);
  }

  static Detail of(ThreadRecord record, Occupancy occupancy, List<Fact> notes) {
    return new Detail(
        record instanceof GpuOp op && op.callBeginNs().isPresent() ? op.threadId() : null,
        work(record, occupancy),
        new Occasion(
            record.ranges(),
            record.hasOwnExternalId() ? record.externalId() : OptionalLong.empty(),
            record.context()),
        notes);
  }

  private static Work work(ThreadRecord record, Occupancy occupancy) {
    String thread = Records.threadName(record);
    boolean inferred = record.path().isPresent() && !record.pathExact();
    if (record instanceof GpuOp op) {
      return new Work(
          thread,
          inferred,
          op.callName().orElse(null),
          null,
          shape(op, occupancy),
          op.bytes().orElse(0),
          op.pageable().orElse(null),
          0);
    }
    if (record instanceof ApiCall call) {
      return new Work(
          thread,
          inferred,
          null,
          call.kernel().orElse(null),
          null,
          call.bytes().orElse(0),
          call.pageable().orElse(null),
          call.result().orElse(0));
    }
    return new Work(thread, false, null, null, null, 0, null, 0);
  }

  private static @Nullable Shape shape(GpuOp op, Occupancy occupancy) {
    if (op.kind() != GpuOp.Kind.KERNEL || op.grid().isEmpty() || op.block().isEmpty()) {
      return null;
    }
    return new Shape(
        op.grid().get(),
        op.block().get(),
        op.registers().orElse(0),
        op.sharedBytes().orElse(0),
        occupancy.of(op).map(Occupancy.Fit::theoretical).orElse(null));
  }

  /** What many records share, for when the report has no room for each one's own. */
  Detail shared() {
    Fact cut = new Fact("Left out", "The report has no room for more; --from and --to give all.");
    return new Detail(launcher, work, null, List.of(cut));
  }

  List<Fact> facts(KernelLabels kernels) {
    List<Fact> facts = new ArrayList<>(notes);
    if (work != null) {
      describe(work, kernels, facts);
    }
    if (occasion != null) {
      if (!occasion.ranges.isEmpty()) {
        facts.add(new Fact("Ranges", String.join(" > ", occasion.ranges)));
      }
      occasion.id.ifPresent(id -> facts.add(new Fact(Fact.EXTERNAL_ID, Long.toString(id))));
      occasion.context.forEach((key, value) -> facts.add(new Fact("Context " + key, value)));
    }
    return facts;
  }

  private static void describe(Work work, KernelLabels kernels, List<Fact> facts) {
    facts.add(new Fact("Thread", work.thread));
    if (work.launchCall != null) {
      facts.add(new Fact("Launch call", work.launchCall));
    }
    if (work.kernel != null) {
      facts.add(new Fact(Fact.KERNEL, kernels.of(KernelNames.demangle(work.kernel))));
    }
    if (work.shape != null) {
      Shape shape = work.shape;
      facts.add(
          new Fact("Shape", text(shape.grid) + " blocks of " + text(shape.block) + " threads"));
      if (shape.registers > 0) {
        facts.add(new Fact("Registers", shape.registers + " for each thread"));
      }
      if (shape.sharedBytes > 0) {
        facts.add(new Fact("Shared memory", Units.bytes(shape.sharedBytes) + " for each block"));
      }
      if (shape.occupancy != null) {
        facts.add(new Fact("Occupancy", Units.percent(shape.occupancy) + " in theory"));
      }
    }
    if (work.bytes > 0) {
      facts.add(new Fact("Size", Units.bytes(work.bytes)));
    }
    if (work.pageable != null) {
      facts.add(new Fact(Fact.HOST_MEMORY, work.pageable ? "pageable" : "pinned"));
    }
    if (work.result != 0) {
      facts.add(new Fact("Result", Integer.toString(work.result)));
    }
    if (work.inferred) {
      facts.add(new Fact("Stack", "inferred"));
    }
  }

  private static String text(GpuOp.Dimensions size) {
    return size.x()
        + (size.y() == 1 && size.z() == 1 ? "" : "x" + size.y())
        + (size.z() == 1 ? "" : "x" + size.z());
  }
}
