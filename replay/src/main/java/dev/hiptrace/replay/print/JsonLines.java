package dev.hiptrace.replay.print;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.PathTexts;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.Notice;
import dev.hiptrace.trace.PcSample;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import dev.hiptrace.trace.UnfinishedCall;
import dev.hiptrace.trace.Window;
import java.io.IOException;
import java.io.Writer;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One JSON object for each record. A value that is not known is left out. */
final class JsonLines implements RecordPrinter {
  private static final Set<String> NUMERIC_PROPERTIES =
      Set.of("ordinal", "memoryBytes", "epochOffsetNs");

  private final JsonGenerator json;
  private final boolean manyJvms;
  private final Map<Enum<?>, String> enumNames = new HashMap<>();
  private final PathTexts<String[]> paths =
      new PathTexts<>(path -> path.frames().stream().map(Frame::toString).toArray(String[]::new));

  /** A running JVM may load a runtime later. */
  private final Map<Jvm, Set<Map<String, String>>> described = new HashMap<>();

  JsonLines(Job job, Writer out) throws IOException {
    json = new JsonFactory().setRootValueSeparator(null).createGenerator(out);
    manyJvms = job.jvms().size() > 1;
  }

  @Override
  public void begin(Jvm jvm) throws IOException {
    Trace trace = jvm.trace();
    open("process", jvm);
    Map<String, String> process = new LinkedHashMap<>(trace.process());
    process.remove("pid");
    process.put("epochOffsetNs", Long.toString(trace.toEpochNs(0) - jvm.align(0)));
    if (manyJvms) {
      process.remove("host");
    }
    properties(process);
    json.writeStringField("folder", trace.folder().toString());
    constant("state", Optional.of(trace.state()));
    json.writeBooleanField("simulated", trace.simulated());
    json.writeNumberField("beginNs", jvm.align(trace.startNs()));
    json.writeNumberField("endNs", jvm.align(trace.endNs()));
    close();
    describeHardware(jvm);
  }

  private void describeHardware(Jvm jvm) throws IOException {
    describe("runtime", jvm, jvm.trace().runtimes());
    describe("device", jvm, jvm.trace().devices());
  }

  private void describe(String type, Jvm jvm, List<Map<String, String>> all) throws IOException {
    for (Map<String, String> properties : all) {
      if (described.computeIfAbsent(jvm, unused -> new HashSet<>()).add(properties)) {
        open(type, jvm);
        properties(properties);
        close();
      }
    }
  }

  private void properties(Map<String, String> properties) throws IOException {
    for (Map.Entry<String, String> property : properties.entrySet()) {
      String value = property.getValue();
      json.writeFieldName(property.getKey());
      if (NUMERIC_PROPERTIES.contains(property.getKey()) && value.matches("-?\\d{1,20}")) {
        json.writeNumber(new BigInteger(value));
      } else if (property.getKey().equals("simulated")) {
        json.writeBoolean(value.equals("true"));
      } else {
        json.writeString(value);
      }
    }
  }

  @Override
  public void print(Jvm jvm, TraceRecord record) throws IOException {
    if (record instanceof ApiCall call) {
      call(jvm, call);
    } else if (record instanceof GpuOp op) {
      op(jvm, op);
    } else if (record instanceof TimedRange range) {
      open("range", jvm, range.name(), range);
      span(jvm, range);
      text("group", range.group());
      json.writeBooleanField("automatic", range.automatic());
    } else if (record instanceof Mark mark) {
      open("mark", jvm, mark.name(), mark);
      json.writeNumberField("timeNs", jvm.align(mark.beginNs()));
    } else if (record instanceof UnfinishedCall call) {
      open("unfinishedCall", jvm, call.name(), call);
      json.writeNumberField("beginNs", jvm.align(call.beginNs()));
      path(call);
    } else if (record instanceof PcSample sample) {
      open("pcSample", jvm, null, sample);
      text("kernel", sample.kernel());
      json.writeNumberField("offsetBytes", sample.offsetBytes());
      text("stallReason", sample.stallReason());
      json.writeNumberField("count", sample.count());
      path(sample);
    } else if (record instanceof JvmPause pause) {
      open("jvmPause", jvm);
      constant("cause", Optional.of(pause.cause()));
      text("detail", pause.detail());
      number("threadId", pause.threadId());
      span(jvm, pause);
    } else if (record instanceof Window window) {
      open("window", jvm);
      span(jvm, window);
    } else if (record instanceof Lost lost) {
      open("lost", jvm);
      number("count", lost.count());
      constant("cause", Optional.of(lost.cause()));
    } else if (record instanceof Notice notice) {
      open("notice", jvm);
      json.writeStringField("text", notice.text());
    } else {
      throw new IllegalArgumentException("unknown record: " + record.getClass());
    }
    close();
  }

  private void call(Jvm jvm, ApiCall call) throws IOException {
    open("api", jvm, call.name(), call);
    json.writeNumberField("correlationId", call.correlationId());
    span(jvm, call);
    number("result", call.result());
    json.writeObjectFieldStart("args");
    for (ApiCall.Argument argument : call.arguments()) {
      json.writeFieldName(argument.name());
      if (argument.value() instanceof Long pointer && argument.isPointer()) {
        unsigned(pointer);
      } else if (argument.value() instanceof Long number) {
        json.writeNumber(number);
      } else if (argument.value() instanceof Float number) {
        json.writeNumber(number);
      } else {
        json.writeString(argument.value().toString());
      }
    }
    json.writeEndObject();
    text("kernel", call.kernel());
    number("device", call.device());
    path(call);
    json.writeBooleanField("walked", call.walked());
  }

  private void op(Jvm jvm, GpuOp op) throws IOException {
    open("op", jvm, op.name().orElse(null), op);
    constant("kind", Optional.of(op.kind()));
    number("correlationId", op.correlationId());
    number("device", op.device());
    if (op.stream().isPresent()) {
      json.writeFieldName("stream");
      unsigned(op.stream().getAsLong());
    }
    if (Records.isTimed(op)) {
      span(jvm, op);
    }
    number("bytes", op.bytes());
    constant("direction", op.direction());
    number("fromDevice", op.fromDevice());
    number("toDevice", op.toDevice());
    if (!op.hasDuration()) {
      json.writeBooleanField("durationKnown", false);
    }
    dimensions("grid", op.grid());
    dimensions("block", op.block());
    path(op);
    if (op.capturePath().isPresent()) {
      frames("capturePath", op.capturePath().get());
      json.writeBooleanField("capturePathExact", op.capturePathExact());
    }
  }

  private void open(String type, Jvm jvm) throws IOException {
    json.writeStartObject();
    json.writeStringField("type", type);
    json.writeNumberField("pid", jvm.trace().pid());
    if (manyJvms) {
      json.writeStringField("host", jvm.host());
      json.writeStringField("process", jvm.label());
    }
  }

  private void open(String type, Jvm jvm, @Nullable String name, ThreadRecord record)
      throws IOException {
    open(type, jvm);
    text("name", Optional.ofNullable(name));
    if (record.threadId() != 0) {
      text("thread", record.thread());
      json.writeNumberField("threadId", record.threadId());
    }
    number("externalId", record.externalId());
    if (!record.ranges().isEmpty()) {
      json.writeFieldName("ranges");
      json.writeArray(record.ranges().toArray(String[]::new), 0, record.ranges().size());
    }
  }

  private void close() throws IOException {
    json.writeEndObject();
    json.writeRaw('\n');
  }

  private void span(Jvm jvm, TimedRecord record) throws IOException {
    json.writeNumberField("beginNs", jvm.align(record.beginNs()));
    json.writeNumberField("endNs", jvm.align(record.endNs()));
  }

  private void path(ThreadRecord record) throws IOException {
    if (record.path().isPresent()) {
      number("scopeId", record.scopeId());
      frames("path", record.path().get());
      json.writeBooleanField("pathExact", record.pathExact());
    }
    if (record.forWaitingThread()) {
      json.writeBooleanField("forWaitingThread", true);
    }
    if (record.severalThreadsWaited()) {
      json.writeBooleanField("severalThreadsWaited", true);
    }
  }

  private void frames(String name, JavaPath path) throws IOException {
    String[] frames = paths.of(path);
    json.writeFieldName(name);
    json.writeArray(frames, 0, frames.length);
  }

  private void dimensions(String name, Optional<GpuOp.Dimensions> value) throws IOException {
    if (value.isPresent()) {
      json.writeFieldName(name);
      json.writeArray(new long[] {value.get().x(), value.get().y(), value.get().z()}, 0, 3);
    }
  }

  private void unsigned(long value) throws IOException {
    json.writeNumber(Long.toUnsignedString(value));
  }

  private void constant(String name, Optional<? extends Enum<?>> value) throws IOException {
    text(name, value.map(constant -> enumNames.computeIfAbsent(constant, Text::lowerCamel)));
  }

  private void text(String name, Optional<String> value) throws IOException {
    if (value.isPresent()) {
      json.writeStringField(name, value.get());
    }
  }

  private void number(String name, OptionalLong value) throws IOException {
    if (value.isPresent()) {
      json.writeNumberField(name, value.getAsLong());
    }
  }

  private void number(String name, OptionalInt value) throws IOException {
    if (value.isPresent()) {
      json.writeNumberField(name, value.getAsInt());
    }
  }

  @Override
  public void flush() throws IOException {
    for (Jvm jvm : List.copyOf(described.keySet())) {
      describeHardware(jvm);
    }
    json.flush();
  }
}
