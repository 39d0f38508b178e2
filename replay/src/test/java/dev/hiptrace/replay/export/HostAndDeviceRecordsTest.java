package dev.hiptrace.replay.export;

import static dev.hiptrace.replay.Output.expected;
import static dev.hiptrace.replay.Recording.COUNTER_NS;
import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.START_NS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.hiptrace.replay.Output;
import dev.hiptrace.replay.Recording;
import dev.hiptrace.replay.export.PerfettoTrace.Slice;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.Migration;
import dev.hiptrace.trace.encoding.DefinitionKind;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Samples, counters, migrations and kernels' shapes, in each format. */
class HostAndDeviceRecordsTest {
  @TempDir Path folder;
  @TempDir Path scratch;

  static void record(Path folder) throws IOException {
    try (Recording app = Recording.onKnownGpu(folder, 42)) {
      app.trace.properties(
          DefinitionKind.DEVICE,
          "ordinal 1 name MI210 architecture gfx90a:xnack- pciAddress 0001:c1:02.3".split(" ", -1));
      app.at(app.trace.path("app.Main.main:3", "app.Loader.next:12", "java.lang.Thread.sleep:1"));
      app.spend(HostSample.State.SLEEPING, 10 * MS);
      app.at(app.trace.path("app.Main.main:4"));
      app.block(HostSample.State.BLOCKED, "app.Cache", 5 * MS);
      app.at("app.Main.main:5").shape(4, 250, 2).using(40, 1024).launch("k", MS);
      app.counters(START_NS + MS, START_NS + MS + 2 * COUNTER_NS, 90, 50, 40, 0, 25, 5);
      app.counters(START_NS + 2 * MS, START_NS + 2 * MS + COUNTER_NS, 10);
      app.migration(Migration.Kind.TO_DEVICE, START_NS + 3 * MS, 80 * US, 2 * MIB, 0);
      app.migration(Migration.Kind.DEVICE_FAULTS, START_NS + 4 * MS, 9 * US, 0, 12);
      app.migration(Migration.Kind.HOST_FAULT, START_NS + 5 * MS, 0, 0, 1);
    }
  }

  @BeforeEach
  void record() throws IOException {
    record(folder);
  }

  @Test
  void nestedTextHasALineForEach() {
    assertThat(Output.ok("replay", folder).out())
        .contains(
            """
              0.002000000  GPU 0           counters SMs active 10%, warps active 0%, issue rate 0%, tensor rate 0%, DRAM read 0%, DRAM write 0%, PCIe read 1.95 KiB, PCIe write 1000 B  200 us
              0.003000000  GPU 0           migration to device 2.00 MiB  80.0 us
              0.004000000  GPU 0           page faults on the device: 12  9.00 us
              0.005000000  host            page fault on the host
              0.010000000  main            sample sleeping  10.0 ms  in Loader.next:12
            """,
            "sample blocked on app.Cache  5.00 ms  in Main.main:4");
  }

  @Test
  void jsonLinesHaveAnObjectForEach() {
    Output output = Output.ok("replay", "--format", "jsonl", folder);
    long scopeId = output.lines("sample").getLast().get("scopeId").asLong();

    assertThat(output.lines("sample").getLast())
        .isEqualTo(
            expected(
                "{'type':'sample','pid':42,'thread':'main','threadId':1,'timeNs':1015000000,"
                    + "'weightNs':5000000,'state':'blocked','feedsGpu':true,'blocker':'app.Cache',"
                    + "'path':['app.Main.main:4'],'pathExact':true,'scopeId':%d,'externalId':%d}"
                        .formatted(scopeId, scopeId)));
    assertThat(output.lines("counter").getFirst())
        .isEqualTo(
            expected(
                "{'type':'counter','pid':42,'device':0,'beginNs':1001000000,'endNs':1001200000,"
                    + "'smsShare':0.9,'warpsShare':0.5,'issueShare':0.4,'tensorShare':0.0,"
                    + "'dramReadShare':0.25,'dramWriteShare':0.05,"
                    + "'pcieReadBytes':2000,'pcieWriteBytes':1000}"));
    assertThat(output.lines("migration").getFirst())
        .isEqualTo(
            expected(
                "{'type':'migration','pid':42,'kind':'toDevice','device':0,'beginNs':1003000000,"
                    + "'endNs':1003080000,'bytes':2097152,'faults':0}"));
    assertThat(output.out())
        .contains("\"registers\":40,\"sharedBytes\":1024,\"blocksPerUnit\":2", "\"warpSize\":32");
  }

  @Test
  void sqliteHasATableForEach() throws SQLException {
    Path file = Output.export("sqlite", folder, scratch);

    assertThat(
            ExportTest.query(
                file,
                "SELECT state, innermost, weight_ns FROM samples JOIN paths USING (process, scope_id) ORDER BY time_ns"))
        .containsExactly(
            List.of("sleeping", "app.Loader.next:12", "10000000"),
            List.of("blocked", "app.Main.main:4", "5000000"));
    assertThat(ExportTest.query(file, "SELECT count(*), max(sms_share) FROM counters"))
        .containsExactly(List.of("3", "0.9"));
    assertThat(ExportTest.query(file, "SELECT sum(bytes), sum(faults) FROM migrations"))
        .containsExactly(List.of("2097152", "13"));
    assertThat(
            ExportTest.query(
                file,
                "SELECT grid_x, block_x, registers, shared_bytes, blocks_per_unit, threads_per_unit FROM ops JOIN devices USING (process, device)"))
        .containsExactly(List.of("4", "250", "40", "1024", "2", "2048"));
  }

  @Test
  void perfettoHasSlicesAndCountersThatEndWithTheirSamples() throws IOException {
    PerfettoTrace trace = new PerfettoTrace(Output.export("perfetto", folder, scratch));

    assertThat(trace.slices("sample"))
        .allMatch(slice -> slice.track().equals("Thread main (1) samples"))
        .extracting(Slice::name, Slice::beginNs, Slice::endNs)
        .containsExactly(
            tuple("sleeping in app.Loader.next:12", START_NS, START_NS + 10 * MS),
            tuple("blocked in app.Main.main:4", START_NS + 10 * MS, START_NS + 15 * MS));
    assertThat(trace.slices("migration"))
        .extracting(Slice::track, Slice::name)
        .containsExactly(
            tuple("GPU 0 managed memory", "migration to device"),
            tuple("GPU 0 managed memory", "page faults on the device"),
            tuple("Host managed memory", "page fault on the host"));
    assertThat(trace.measures).hasSize(8);
    assertThat(trace.measures.get("GPU 0 SMs active"))
        .containsOnly(
            entry(START_NS + MS, 90.0),
            entry(START_NS + MS + 2 * COUNTER_NS, 0.0),
            entry(START_NS + 2 * MS, 10.0),
            entry(START_NS + 2 * MS + COUNTER_NS, 0.0));
    assertThat(trace.measures.get("GPU 0 PCIe read")).containsEntry(START_NS + MS, 0.01);
  }

  @Test
  void csvDescribesTheAgentsThatItsRowsName() throws IOException {
    Path csv = Output.export("csv", folder, scratch);
    List<Map<String, String>> agents = ExportTest.rows(csv.resolve("42_agent_info.csv"));

    assertThat(ExportTest.rows(csv.resolve("42_kernel_trace.csv")).getFirst())
        .containsEntry("Agent_Id", "Agent 1");
    assertThat(agents)
        .extracting(row -> row.get("Logical_Node_Id") + row.get("Agent_Type"))
        .containsExactly("0CPU", "1GPU", "2GPU");
    assertThat(agents.get(1))
        .hasSize(53)
        .contains(entry("Cu_Count", "100"), entry("Max_Waves_Per_Cu", "64"), entry("Num_Xcc", ""));
    assertThat(agents.get(2))
        .contains(
            entry("Name", "gfx90a"),
            entry("Product_Name", "MI210"),
            entry("Gfx_Target_Version", "90010"),
            entry("Domain", "1"),
            entry("Location_Id", Integer.toString(0xc113)),
            entry("Cu_Count", ""));
  }
}
