package dev.hiptrace.replay.print;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.schema.Source;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.ContextSpan;
import dev.hiptrace.trace.CounterSample;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.Migration;
import dev.hiptrace.trace.Notice;
import dev.hiptrace.trace.PcSample;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.TraceRecord;
import dev.hiptrace.trace.UnfinishedCall;
import dev.hiptrace.trace.Window;
import java.io.IOException;
import java.io.Writer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Prints records, given in the order in which they began, as lines in time order. A call, a range
 * or a context has an enter line and an exit line, indented by what is open on its thread.
 */
final class NestedText implements RecordPrinter {
  private static final int TIME_WIDTH = 13;
  private static final int WHO_WIDTH = 16;
  private static final int MAX_INDENT = 32;
  private static final int FLUSH_CHARS = 1 << 15;

  private record JavaThread(Jvm jvm, long id) {}

  private record Exit(long timeNs, long number, JavaThread thread, ThreadRecord record) {}

  private final Job job;
  private final Writer out;
  private final StringBuilder text = new StringBuilder();
  private final Map<JavaThread, Integer> depths = new HashMap<>();
  private final Map<Jvm, Source> sources = new HashMap<>();
  private final Queue<Exit> exits =
      new PriorityQueue<>(
          Comparator.comparingLong(Exit::timeNs).thenComparingLong(exit -> -exit.number));

  private long entered;
  private boolean saidSimulated;

  NestedText(Job job, Writer out) {
    this.job = job;
    this.out = out;
  }

  @Override
  public void begin(Jvm jvm) {
    comment(ProcessFacts.headline(jvm));
    sayIfSimulated();
  }

  private void sayIfSimulated() {
    if (!saidSimulated && job.simulated()) {
      saidSimulated = true;
      comment(Coverage.SIMULATED);
    }
  }

  @Override
  public void print(Jvm jvm, TraceRecord record) throws IOException {
    exitUntil(
        record instanceof TimedRecord timed ? jvm.sinceStart(timed.beginNs()) : Long.MAX_VALUE);
    if (record instanceof ApiCall call) {
      enter(jvm, call).append(call.name());
      arguments(call);
      call.kernel()
          .ifPresent(name -> text.append(' ').append(Text.printable(KernelNames.demangle(name))));
      text.append(" #").append(call.correlationId());
      origin(jvm, call);
    } else if (record instanceof TimedRange range) {
      enter(jvm, range).append(Text.printable(range.name()));
      context(range);
    } else if (record instanceof ContextSpan span) {
      enter(jvm, span).append(Text.printable(RecordWords.name(span)));
      text.append(span.handedOver() ? ", handed over" : "");
    } else if (record instanceof GpuOp op) {
      op(jvm, op);
    } else if (record instanceof Mark mark) {
      line(jvm, mark).append("mark  ").append(Text.printable(mark.name()));
      context(mark);
    } else if (record instanceof UnfinishedCall call) {
      line(jvm, call).append("enter ").append(Text.printable(call.name()));
      text.append(", and the process died in it");
      origin(jvm, call);
    } else if (record instanceof PcSample sample) {
      String kernel = KernelNames.demangle(sample.kernel().orElse("?"));
      line(jvm, sample).append(Units.count(sample.count(), "sample")).append(" at ");
      text.append(Text.printable(kernel + "+0x" + Long.toHexString(sample.offsetBytes())));
      sample.stallReason().ifPresent(reason -> text.append(' ').append(Text.printable(reason)));
    } else if (record instanceof HostSample sample) {
      sample(jvm, sample);
    } else if (record instanceof CounterSample counters) {
      counters(jvm, counters);
    } else if (record instanceof Migration migration) {
      migration(jvm, migration);
    } else if (record instanceof JvmPause pause) {
      lasting(jvm, pause, Text.printable(Records.pauseName(pause)));
    } else if (record instanceof Window window) {
      lasting(jvm, window, "tracing on");
    } else if (record instanceof Lost lost) {
      aboutProcess(jvm, Coverage.describe(lost));
    } else if (record instanceof Notice notice) {
      aboutProcess(jvm, notice.text());
    } else {
      throw new IllegalArgumentException("unknown record: " + record.getClass());
    }
    text.append('\n');
    if (text.length() > FLUSH_CHARS) {
      flush();
    }
  }

  private void op(Jvm jvm, GpuOp op) {
    line(jvm, op, Records.deviceName(op.device().orElse(-1)));
    text.append(op.kind() == GpuOp.Kind.KERNEL ? "kernel " : "")
        .append(Text.printable(Records.opName(op)));
    op.bytes().ifPresent(bytes -> text.append(' ').append(Units.bytes(bytes)));
    op.correlationId().ifPresent(id -> text.append(" #").append(id));
    context(op);
    text.append(" on ").append(Records.streamName(op));
    text.append("  ").append(Units.time(Records.durationNs(op)));
    op.capturePath().ifPresent(path -> text.append("  captured at ").append(caller(jvm, path)));
  }

  private void sample(Jvm jvm, HostSample sample) {
    line(jvm, sample).append("sample ").append(Text.printable(RecordWords.state(sample)));
    context(sample);
    text.append("  ").append(Units.time(sample.weightNs()));
    if (sample.path().isPresent()) {
      String frame = sources.computeIfAbsent(jvm, Source::of).innermost(sample.path().get());
      text.append("  in ").append(Text.printable(Text.withoutPackage(frame)));
    }
  }

  private void counters(Jvm jvm, CounterSample counters) {
    line(jvm, counters, Records.deviceName(counters.device().orElse(-1))).append("counters ");
    for (CounterSample.Unit unit : CounterSample.Unit.values()) {
      text.append(RecordWords.title(unit)).append(' ');
      text.append(Math.round(100 * counters.share(unit))).append("%, ");
    }
    text.append("PCIe read ").append(Units.bytes(counters.pcieReadBytes()));
    text.append(", PCIe write ").append(Units.bytes(counters.pcieWriteBytes()));
    text.append("  ").append(Units.time(Records.durationNs(counters)));
  }

  private void migration(Jvm jvm, Migration migration) {
    boolean onHost = migration.kind() == Migration.Kind.HOST_FAULT;
    line(jvm, migration, onHost ? "host" : Records.deviceName(migration.device().orElse(-1)));
    text.append(RecordWords.name(migration));
    if (!onHost) {
      text.append(
          migration.kind() == Migration.Kind.DEVICE_FAULTS
              ? ": " + Units.count(migration.faults())
              : " " + Units.bytes(migration.bytes()));
      text.append("  ").append(Units.time(Records.durationNs(migration)));
    }
  }

  private void arguments(ApiCall call) {
    String separator = "";
    text.append('(');
    for (ApiCall.Argument argument : call.arguments()) {
      text.append(separator).append(argument.name()).append('=');
      if (argument.value() instanceof Long pointer && argument.isPointer()) {
        text.append("0x").append(Long.toHexString(pointer));
      } else if (argument.value() instanceof String string) {
        text.append('"').append(Text.printable(string)).append('"');
      } else {
        text.append(argument.value());
      }
      separator = ", ";
    }
    text.append(')');
  }

  private void origin(Jvm jvm, ThreadRecord record) {
    if (record.hasOwnExternalId()) {
      text.append(" id ").append(record.externalId().orElseThrow());
    }
    context(record);
    if (record.path().isPresent()) {
      text.append("  at ").append(caller(jvm, record.path().get()));
    }
    if (record.forWaitingThread()) {
      text.append(' ').append(Origin.WORKER);
    } else if (record.severalThreadsWaited()) {
      text.append("  ").append(Origin.SEVERAL_THREADS);
    }
  }

  private void context(ThreadRecord record) {
    if (!record.context().isEmpty()) {
      text.append(' ').append(Text.printable(RecordWords.pairs(record.context())));
    }
  }

  private static String caller(Jvm jvm, JavaPath path) {
    return Text.printable(Text.withoutPackage(jvm.attribution().caller(path)));
  }

  private StringBuilder enter(Jvm jvm, ThreadRecord record) {
    line(jvm, record).append("enter ");
    JavaThread thread = new JavaThread(jvm, record.threadId());
    depths.merge(thread, 1, Integer::sum);
    exits.add(new Exit(jvm.sinceStart(Records.endNs(record)), entered++, thread, record));
    return text;
  }

  private void exitUntil(long timeNs) {
    while (!exits.isEmpty() && exits.element().timeNs <= timeNs) {
      Exit exit = exits.remove();
      depths.computeIfPresent(exit.thread, (unused, depth) -> depth > 1 ? depth - 1 : null);
      line(exit.thread.jvm, Records.endNs(exit.record), Records.threadName(exit.record));
      indent(exit.thread).append("exit  ");
      if (exit.record instanceof ApiCall call) {
        text.append(call.name());
        call.result().ifPresent(result -> text.append(" = ").append(result));
        text.append(call.faulted() ? ", and the GPU faulted" : "");
      } else if (exit.record instanceof TimedRange range) {
        text.append(Text.printable(range.name()));
      } else if (exit.record instanceof ContextSpan span) {
        text.append(Text.printable(RecordWords.name(span)));
      }
      text.append("  ").append(Units.time(Records.durationNs(exit.record))).append('\n');
    }
  }

  private void lasting(Jvm jvm, TimedRecord record, String what) {
    line(jvm, record, "JVM")
        .append(what)
        .append("  ")
        .append(Units.time(Records.durationNs(record)));
  }

  private StringBuilder line(Jvm jvm, ThreadRecord record) {
    line(jvm, record, Records.threadName(record));
    return indent(new JavaThread(jvm, record.threadId()));
  }

  private StringBuilder line(Jvm jvm, TimedRecord record, String who) {
    return line(jvm, record.beginNs(), who);
  }

  private StringBuilder line(Jvm jvm, long timeNs, String who) {
    String time = timeNs > 0 ? Units.seconds(jvm.sinceStart(timeNs)) : "?";
    text.append(" ".repeat(Math.max(0, TIME_WIDTH - time.length()))).append(time).append("  ");
    if (job.jvms().size() > 1) {
      text.append(Text.printable(jvm.label())).append("  ");
    }
    return text.append(Text.printable(who))
        .append(" ".repeat(Math.max(2, WHO_WIDTH - who.length())));
  }

  private StringBuilder indent(JavaThread thread) {
    return text.append("  ".repeat(Math.min(depths.getOrDefault(thread, 0), MAX_INDENT)));
  }

  private void aboutProcess(Jvm jvm, String line) {
    text.append("# ").append(Text.printable("Process " + jvm.label() + ": " + line));
  }

  private void comment(String line) {
    text.append("# ").append(Text.printable(line)).append('\n');
  }

  @Override
  public void catchUp() {
    exitUntil(Long.MAX_VALUE);
  }

  @Override
  public void flush() throws IOException {
    sayIfSimulated();
    out.append(text).flush();
    text.setLength(0);
  }
}
