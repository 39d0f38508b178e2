package dev.hiptrace.replay.print;

import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ContextSpan;
import dev.hiptrace.trace.CounterSample;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.Migration;
import java.util.Map;

/** What the nested text and Perfetto call contexts, samples, counters and migrations. */
public final class RecordWords {
  private RecordWords() {}

  /** {@code sleeping}, or {@code blocked on com.acme.Cache}. */
  public static String state(HostSample sample) {
    return Text.words(sample.state()) + sample.blocker().map(lock -> " on " + lock).orElse("");
  }

  /** {@code context {request=7, user=ann}}, or {@code id 7} for a span of an id alone. */
  public static String name(ContextSpan span) {
    return span.context().isEmpty() && span.hasOwnExternalId()
        ? "id " + span.externalId().orElseThrow()
        : "context " + pairs(span.context());
  }

  static String pairs(Map<String, String> context) {
    return context.entrySet().stream()
        .map(pair -> pair.getKey() + "=" + pair.getValue())
        .collect(joining(", ", "{", "}"));
  }

  public static String title(CounterSample.Unit unit) {
    return switch (unit) {
      case SMS -> "SMs active";
      case WARPS -> "warps active";
      case ISSUE -> "issue rate";
      case TENSOR -> "tensor rate";
      case DRAM_READ -> "DRAM read";
      case DRAM_WRITE -> "DRAM write";
    };
  }

  public static String name(Migration migration) {
    return switch (migration.kind()) {
      case TO_DEVICE -> "migration to device";
      case TO_HOST -> "migration to host";
      case BETWEEN_DEVICES -> "migration between devices";
      case DEVICE_FAULTS -> "page faults on the device";
      case HOST_FAULT -> "page fault on the host";
    };
  }
}
