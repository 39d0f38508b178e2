package dev.hiptrace.it.safety;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.programs.Hip;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Notice;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import dev.hiptrace.trace.UnfinishedCall;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts a trace's records as they go by, for traces too large to hold. */
final class Census {
  /** The call that the programs count: it is quick, and its argument can carry a serial number. */
  static final String COUNTED = "hipDeviceCanAccessPeer";

  private static final ThreadLocal<MemorySegment> ANSWER =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(JAVA_INT));

  final Trace trace;
  final Map<Lost.Cause, Long> losses = new EnumMap<>(Lost.Cause.class);
  final List<String> notices = new ArrayList<>();
  final List<UnfinishedCall> unfinished = new ArrayList<>();
  final Map<String, Series> byThread = new HashMap<>();
  long counted;
  long withoutPath;
  long records;

  /** One thread's serial numbers. */
  static final class Series {
    long first = -1;
    long last = -1;
    long count;

    boolean hasNoHoles() {
      return count == last - first + 1;
    }
  }

  /** What a program calls. HIP refuses the serial number as a device, which does no harm. */
  static void call(long serial) {
    Hip.status(COUNTED, ANSWER.get().address(), 0, serial);
  }

  Census(Path out) throws IOException {
    List<Trace> traces = Trace.find(out);
    assertThat(traces).hasSize(1);
    trace = traces.getFirst();
    trace.read(this::add);
  }

  long lost(Lost.Cause cause) {
    return losses.getOrDefault(cause, 0L);
  }

  private void add(TraceRecord record) {
    records += record instanceof TimedRecord ? 1 : 0;
    switch (record) {
      case Lost lost -> losses.put(lost.cause(), lost.count().orElse(0));
      case Notice notice -> notices.add(notice.text());
      case UnfinishedCall call -> unfinished.add(call);
      case ApiCall call when call.name().equals(COUNTED) -> count(call);
      default -> {}
    }
  }

  private void count(ApiCall call) {
    counted++;
    withoutPath += call.path().isEmpty() ? 1 : 0;
    long serial = (Long) call.arguments().getLast().value();
    Series series = byThread.computeIfAbsent(call.thread().orElseThrow(), _ -> new Series());
    if (serial <= series.last) {
      throw new AssertionError("call " + serial + " comes after " + series.last);
    }
    series.first = series.count++ == 0 ? serial : series.first;
    series.last = serial;
  }
}
