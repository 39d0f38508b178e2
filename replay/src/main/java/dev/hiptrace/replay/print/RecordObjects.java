package dev.hiptrace.replay.print;

import static java.util.stream.Collectors.toSet;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.schema.Column;
import dev.hiptrace.replay.schema.Schema;
import dev.hiptrace.replay.schema.Source;
import dev.hiptrace.replay.schema.Table;
import dev.hiptrace.replay.schema.Type;
import dev.hiptrace.trace.Notice;
import dev.hiptrace.trace.TraceRecord;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One object for each record, process, runtime and device. An unknown value is left out. */
public final class RecordObjects implements RecordPrinter {
  private static final Set<String> NUMERIC_PROPERTIES =
      Schema.DEVICES.fields().stream()
          .filter(field -> field.type() == Type.INTEGER)
          .map(Column::fieldName)
          .collect(toSet());

  /** A running JVM may load a runtime later, so what has been described is remembered. */
  private record Known(Source source, long pid, Set<Map<String, String>> described) {}

  private final ObjectWriter out;
  private final boolean manyJvms;
  private final Map<Jvm, Known> jvms = new LinkedHashMap<>();

  public RecordObjects(Job job, ObjectWriter out) {
    this.out = out;
    manyJvms = job.jvms().size() > 1;
  }

  private Known known(Jvm jvm) {
    return jvms.computeIfAbsent(
        jvm, key -> new Known(Source.of(key), key.trace().pid(), new HashSet<>()));
  }

  @Override
  public void begin(Jvm jvm) throws IOException {
    open(Schema.PROCESSES.objectType(), jvm);
    Map<String, String> further = new LinkedHashMap<>(jvm.trace().process());
    for (Column<Object> field : Schema.PROCESSES.fields()) {
      String name = field.fieldName();
      further.remove(name);
      if (!name.equals("pid") && !(manyJvms && name.equals("host"))) {
        write(field, known(jvm).source, jvm.trace());
      }
    }
    further.put("folder", jvm.trace().folder().toString());
    properties(further);
    out.end();
    describeHardware(jvm);
  }

  private void describeHardware(Jvm jvm) throws IOException {
    describe("runtime", jvm, jvm.trace().runtimes());
    describe(Schema.DEVICES.objectType(), jvm, jvm.trace().devices());
  }

  private void describe(String type, Jvm jvm, List<Map<String, String>> all) throws IOException {
    for (Map<String, String> properties : all) {
      if (known(jvm).described.add(properties)) {
        open(type, jvm);
        properties(properties);
        out.end();
      }
    }
  }

  private void properties(Map<String, String> properties) throws IOException {
    for (Map.Entry<String, String> property : properties.entrySet()) {
      String key = property.getKey();
      String value = property.getValue();
      if (NUMERIC_PROPERTIES.contains(key) && value.matches("-?\\d{1,18}")) {
        out.field(key, Type.INTEGER, Long.valueOf(value));
      } else if (key.equals("simulated")) {
        out.field(key, Type.BOOLEAN, value.equals("true"));
      } else {
        out.field(key, Type.TEXT, value);
      }
    }
  }

  @Override
  public void print(Jvm jvm, TraceRecord record) throws IOException {
    if (record instanceof Notice notice) {
      open("notice", jvm);
      out.field("text", Type.TEXT, notice.text());
    } else {
      Table table = Schema.tableOf(record);
      Source source = known(jvm).source;
      open(table.objectType(), jvm);
      for (Column<Object> field : table.fields()) {
        write(field, source, record);
      }
    }
    out.end();
  }

  private void open(String type, Jvm jvm) throws IOException {
    out.begin(type);
    out.field("pid", Type.INTEGER, known(jvm).pid);
    if (manyJvms) {
      out.field("host", Type.TEXT, jvm.host());
      out.field("process", Type.TEXT, jvm.label());
    }
  }

  private void write(Column<Object> field, Source source, Object row) throws IOException {
    Object value = field.valueOf(source, row);
    if (value != null) {
      out.field(field.fieldName(), field.type(), value);
    }
  }

  @Override
  public void flush() throws IOException {
    for (Jvm jvm : jvms.keySet()) {
      describeHardware(jvm);
    }
    out.flush();
  }
}
