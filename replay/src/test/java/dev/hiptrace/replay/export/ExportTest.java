package dev.hiptrace.replay.export;

import static dev.hiptrace.replay.Awkward.COPY_NS;
import static dev.hiptrace.replay.Awkward.KERNEL_NS;
import static dev.hiptrace.replay.Awkward.NAMES;
import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import dev.hiptrace.replay.Awkward;
import dev.hiptrace.replay.Chromium;
import dev.hiptrace.replay.Output;
import dev.hiptrace.replay.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
  @TempDir Path folder;
  @TempDir Path scratch;

  private record Op(String name, String caller, long durationNs) {}

  /** What any format must give back; {@code spelling} is how it keeps a name as text. */
  private record Contents(List<Op> ops, String remarks, UnaryOperator<String> spelling) {}

  @BeforeEach
  void record() throws IOException {
    Awkward.recordJob(folder);
  }

  private Path export(String format) {
    Path output = scratch.resolve("it's a ?#%.out");
    assertThat(Output.ok("export", "--format", format, "--output", output, folder).out()).isEmpty();
    return output;
  }

  @ParameterizedTest
  @ValueSource(strings = {"perfetto", "csv", "sqlite", "collapsed"})
  void everyFormatKeepsEachOpWithItsNameCallerAndTime(String format) throws Exception {
    export(format);
    Path output = export(format);
    Contents contents =
        switch (format) {
          case "perfetto" -> perfetto(output);
          case "csv" -> csv(output);
          case "sqlite" -> sqlite(output);
          default -> collapsed(output);
        };

    assertThat(contents.ops).hasSize(2 * (NAMES.size() + 1));
    assertThat(contents.ops.stream().mapToLong(Op::durationNs).sum())
        .isEqualTo(2 * (KERNEL_NS + COPY_NS));
    for (int i = 0; i < NAMES.size(); i++) {
      Op kernel =
          new Op(contents.spelling.apply(NAMES.get(i)), "app.Model.step:" + (10 + i), (i + 1) * MS);
      assertThat(contents.ops).filteredOn(kernel::equals).hasSize(2);
    }
    assertThat(contents.remarks).contains("simulated", "Lost 7 records");
  }

  private static Contents perfetto(Path file) throws IOException {
    PerfettoTrace trace = new PerfettoTrace(file);
    List<Op> ops =
        trace.slices.stream()
            .filter(slice -> slice.track().startsWith("GPU 0, "))
            .map(
                slice ->
                    new Op(
                        slice.name(), slice.texts().get("caller"), slice.endNs() - slice.beginNs()))
            .toList();
    return new Contents(ops, trace.slices("caveat").toString(), name -> name);
  }

  private static Contents csv(Path folder) throws IOException {
    List<Op> ops = new ArrayList<>();
    for (String prefix : List.of("1@a_", "1@.._b_")) {
      Map<String, String> callers =
          rows(folder.resolve(prefix + "java_paths.csv")).stream()
              .collect(toMap(row -> row.get("Scope_Id"), row -> row.get("Caller")));
      for (Map<String, String> row : rows(folder.resolve(prefix + "java_ops.csv"))) {
        long durationNs =
            Long.parseLong(row.get("End_Timestamp")) - Long.parseLong(row.get("Start_Timestamp"));
        ops.add(new Op(row.get("Name"), callers.get(row.get("Scope_Id")), durationNs));
      }
    }
    return new Contents(
        ops,
        Files.readString(folder.resolve("caveats.csv")),
        name -> name.startsWith("=") ? "'" + name : name);
  }

  static List<Map<String, String>> rows(Path file) throws IOException {
    try (CSVParser csv =
        CSVParser.parse(file, UTF_8, CSVFormat.RFC4180.builder().setHeader().get())) {
      return csv.stream()
          .peek(row -> assertThat(row.isConsistent()).isTrue())
          .map(row -> row.toMap())
          .toList();
    }
  }

  private static Contents sqlite(Path file) throws SQLException {
    List<Op> ops =
        query(
                file,
                "SELECT name, caller, end_ns - begin_ns FROM ops JOIN paths USING (process, scope_id)")
            .stream()
            .map(row -> new Op(row.get(0), row.get(1), Long.parseLong(row.get(2))))
            .toList();
    return new Contents(ops, query(file, "SELECT text FROM caveats").toString(), name -> name);
  }

  static List<List<String>> query(Path file, String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
        Statement statement = database.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        rows.add(new ArrayList<>());
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          rows.getLast().add(result.getString(column));
        }
      }
    }
    return rows;
  }

  private static Contents collapsed(Path file) throws IOException {
    List<Op> ops = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      int space = line.lastIndexOf(' ');
      List<String> stack = List.of(line.substring(0, space).split(";", -1)).reversed();
      if (!line.endsWith(" 0")) {
        ops.add(new Op(stack.get(0), stack.get(2), Long.parseLong(line.substring(space + 1))));
      }
    }
    return new Contents(
        ops, Files.readString(file), name -> Text.printable(name).replace(';', ','));
  }

  @Test
  void perfettoHasArrowsRangesPausesAndMemory() throws IOException {
    PerfettoTrace trace = new PerfettoTrace(export("perfetto"));

    assertThat(trace.pids).hasSize(2);
    assertThat(trace.processes).allMatch(name -> name.contains("simulated"));
    assertThat(trace.slices("kernel"))
        .hasSize(10)
        .allSatisfy(
            kernel ->
                assertThat(trace.slices("api"))
                    .filteredOn(call -> call.flows().equals(kernel.flows()))
                    .singleElement()
                    .matches(
                        call ->
                            call.name().equals("hipModuleLaunchKernel")
                                && call.beginNs() < kernel.beginNs()));
    assertThat(trace.slices("range"))
        .hasSize(20)
        .allMatch(range -> range.endNs() - range.beginNs() == 3 * US);
    assertThat(trace.slices("jvm"))
        .extracting(PerfettoTrace.Slice::name)
        .containsExactly("GC pause", "GC pause");
    assertThat(trace.counts).containsExactly(MIB, MIB, 0L, 0L);
  }

  @Test
  void perfettosOwnSchemaKnowsEveryFieldOfEveryEvent() throws Exception {
    HostAndDeviceRecordsTest.record(folder.resolve("sampled"));
    Descriptors.Descriptor schema = new PerfettoSchema(Chromium.shared().program()).trackEvent();
    StringBuilder events = new StringBuilder();
    for (ByteString event : new PerfettoTrace(export("perfetto")).trackEvents) {
      events.append(TextFormat.printer().printToString(DynamicMessage.parseFrom(schema, event)));
    }

    // A field that the schema lacks is printed by its number.
    assertThat(
            events
                .toString()
                .lines()
                .map(line -> line.strip().replaceFirst(": [\\d.]+$| \\{$", ""))
                .collect(toSet()))
        .containsExactlyInAnyOrder(
            "category_iids",
            "name_iid",
            "track_uuid",
            "flow_ids",
            "counter_value",
            "double_counter_value",
            "debug_annotations",
            "}",
            "int_value",
            "pointer_value",
            "string_value_iid",
            "type: TYPE_SLICE_BEGIN",
            "type: TYPE_SLICE_END",
            "type: TYPE_INSTANT",
            "type: TYPE_COUNTER");
  }

  @Test
  void csvHasRocprofv3sFilesAndColumns() throws IOException {
    Path csv = export("csv");

    assertThat(Files.readAllLines(csv.resolve("1@a_hip_api_trace.csv")))
        .startsWith(
            "Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp",
            "HIP_RUNTIME_API,hipMalloc,1,1,1,1000000000,1000002000");
    assertThat(Files.readAllLines(csv.resolve("1@a_memory_copy_trace.csv")))
        .containsExactly(
            "Kind,Direction,Stream_Id,Source_Agent_Id,Destination_Agent_Id,Correlation_Id,Start_Timestamp,End_Timestamp",
            "MEMORY_COPY,MEMORY_COPY_HOST_TO_DEVICE,0,Agent 0,Agent 1,2,1000004000,1000108857");
    assertThat(rows(csv.resolve("1@a_kernel_trace.csv")).get(1))
        .hasSize(22)
        .contains(
            entry("Kernel_Name", "'" + NAMES.get(1)),
            entry("Workgroup_Size_X", "64"),
            entry("Grid_Size_X", "512"));
    assertThat(Files.readAllLines(csv.resolve("1@a_hip_api_stats.csv")))
        .startsWith(
            "Name,Calls,TotalDurationNs,AverageNs,Percentage,MinNs,MaxNs,StdDev",
            "hipModuleLaunchKernel,5,10000,2000.000,58.824,2000,2000,0.000");
    assertThat(rows(csv.resolve("1@a_marker_api_trace.csv"))).hasSize(15);
  }

  @Test
  void theManualsQueriesRunAndItNamesEveryColumn() throws Exception {
    HostAndDeviceRecordsTest.record(folder.resolve("sampled"));
    Path database = export("sqlite");
    String manual = Files.readString(Path.of("../docs/exports.md"));
    List<String> queries =
        Pattern.compile("(?s)```sql\n(.*?)```")
            .matcher(manual)
            .results()
            .map(match -> match.group(1))
            .toList();

    assertThat(queries).hasSizeGreaterThan(2);
    for (String sql : queries) {
      assertThat(query(database, sql)).as(sql).isNotEmpty();
    }
    for (List<String> column :
        query(
            database, "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c")) {
      assertThat(manual).contains("`" + column.get(0) + "`", "`" + column.get(1) + "`");
    }
  }
}
