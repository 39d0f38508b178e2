package dev.hiptrace.replay.report;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.replay.Awkward;
import dev.hiptrace.replay.Output;
import dev.hiptrace.replay.Recording;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.Migration;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Flag;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report in a browser, of made-up traces that have what the recorded ones lack. */
class ReportTest {
  private static final String MAIN = "app.Main.main:3";

  @TempDir Path folder;
  @TempDir Path scratch;

  private Tab open() throws IOException {
    return Tab.open(Tab.report(scratch.resolve("report.html"), folder));
  }

  @Test
  void drawsEverythingOfflineAndKeepsNamesAsText() throws IOException {
    Awkward.recordJob(folder);
    Path file = scratch.resolve("new folder/report.html");
    assertThat(Output.ok("report", "--output", file, folder).err()).contains("wrote " + file);
    List<String> names = Awkward.NAMES.stream().map(Text::printable).toList();

    Tab tab = Tab.open(file);

    assertThat(tab.text("#caveats")).contains("simulated", "Lost 7 records", names.getFirst());
    assertThat(tab.text("article h3")).contains("hipSetDevice failed", "2x");
    assertThat(tab.hover(tab.element(".boxes button", names.getLast())))
        .isEqualTo(names.getLast() + "\n10.0 ms, 33.1% of all GPU time");
    assertThat(tab.column("Kernels", "Kernel")).isEqualTo(names.reversed());
    for (String name : names) {
      tab.search(name);
      assertThat(tab.texts("#results button")).contains(name);
      tab.click(tab.table("Kernels") + " td button", name);
      assertThat(List.of(tab.selected(), tab.detail("Thread"), tab.detail("Ranges")))
          .containsOnly(name);
      assertThat(tab.hover(tab.bar("stream", name))).startsWith(name);
      assertThat(tab.value("document.images.length").asInt()).isZero();
    }
    assertThat(tab.string("document.title")).isEqualTo("hiptrace report");
    assertThat(tab.value("performance.getEntriesByType('resource').length").asInt()).isZero();
    assertThat(tab.strings("look.deadEnds()")).isEmpty();
  }

  @Test
  void nonsenseIsDrawnWithoutAnError() throws IOException {
    Awkward.recordNonsense(folder, 2);
    Tab tab = open();
    tab.click("nav a", "Timeline");
    tab.press("ArrowDown", "ArrowDown", "ArrowRight", "Enter", "l");
    assertThat(tab.detail("Time")).isNotEmpty().doesNotContain("NaN");
  }

  @Test
  void aLaunchIsPickedOutOfAQueueOfTwenty() throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int i = 1; i <= 20; i++) {
        app.at(MAIN, "app.Model.step:" + i).launch("k", i == 13 ? 2 * MS : MS);
      }
      app.at(MAIN, "app.Model.await:50").sync();
    }
    Tab tab = open();
    tab.click(tab.bar("stream", "k"));
    assertThat(tab.detail("Wait")).startsWith("12.0 ms");
    assertThat(tab.detail("Awaited")).contains("hipDeviceSynchronize", "app.Model.await:50");
    tab.click("#details button", "Go to its launch");
    assertThat(tab.detail("Time")).isEqualTo("2.00 us, from 0.00002400 s to 0.00002600 s");
    assertThat(tab.detail("From")).isEqualTo("app.Model.step:13");
  }

  private static void spend(Recording app, HostSample.State state, int ms, String frame) {
    app.at(app.trace.path(MAIN, frame));
    IntStream.range(0, ms).forEach(_ -> app.spend(state, MS));
  }

  private void recordStalls() throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int step = 0; step < 10; step++) {
        app.at(MAIN, "app.Model.step:7").launch("k", MS);
        app.sync();
        spend(app, HostSample.State.RUNNING, 30, "app.Text.tokenize:12");
        spend(app, HostSample.State.SLEEPING, 10, "app.Feed.poll:5");
      }
      app.at(MAIN, "app.Model.step:7").launch("k", MS);
      app.sync();
      app.jvmPause(JvmPause.Cause.GC, 35 * MS);
      app.launch("k", MS);
    }
  }

  @Test
  void idleTimeLeadsToTheCodeThatUsedIt() throws IOException {
    recordStalls();
    Tab tab = open();

    assertThat(tab.hover(tab.bar("idle", "host code")))
        .contains("waiting for app.Model.step:7")
        .contains("75%: computing at Text.tokenize:12", "25%: sleeping at Feed.poll:5");
    assertThat(tab.hover(tab.bar("samples", "sleeping"))).contains("at app.Feed.poll:5");
    tab.click("[data-rule=idle-gc] button", "Show in timeline");
    assertThat(tab.selected()).isEqualTo("idle during garbage collection");
    assertThat(tab.text("#instances span")).endsWith("1 of 1");

    tab.click("#flame .kinds button", "Idle time");
    assertThat(tab.hover(tab.element(".boxes button", "tokenize"))).contains("300 ms");
    tab.click(".boxes button", "tokenize");
    tab.click("#flame .chosen button", "Show in timeline");
    assertThat(tab.text("#instances span")).endsWith(" of 10");
    assertThat(tab.text("#details .caller")).isEqualTo("app.Text.tokenize:12");
    tab.click(".boxes button", "all idle time");
    tab.click(".boxes button", "app.Feed.poll");
    tab.click("#flame .chosen button", "Show in timeline");
    assertThat(tab.selected()).isEqualTo("sleeping");
    assertThat(tab.column("Idle time", "GPU idle")).startsWith("300 ms", "100 ms", "35.0 ms");
    tab.click(tab.table("Idle time") + " td button", "tokenize");
    assertThat(tab.detail("75%")).isEqualTo("computing at Text.tokenize:12");
    assertThat(tab.strings("look.deadEnds()")).isEmpty();
  }

  @Test
  void aReportFromTheMiddleOfAGapShowsIt() throws IOException {
    recordStalls();
    Tab tab = Tab.open(Tab.report(scratch.resolve("r.html"), "--from=50ms", "--to=60ms", folder));
    assertThat(tab.column("Idle gaps", "length")).containsExactly("40.0 ms");
    assertThat(tab.hover(tab.bar("idle", ""))).contains("Text.tokenize:12");
  }

  @Test
  void countersAndMigrationsAreTracksAndKernelsHaveTheirVerdict() throws IOException {
    try (Recording app = Recording.onKnownGpu(folder, 42)) {
      long beginNs = app.now();
      app.shape(4000, 256, 4).using(40, 1024).launch("stream", 10 * MS);
      app.migration(Migration.Kind.TO_DEVICE, beginNs + MS, MS, 2 * MIB, 0);
      app.migration(Migration.Kind.DEVICE_FAULTS, beginNs + 3 * MS, MS, 0, 17);
      app.sync();
      app.counters(beginNs, app.now(), 99, 80, 10, 0, 45, 44);
    }
    Tab tab = open();

    assertThat(tab.hover(tab.bar("track", "DRAM read"))).startsWith("GPU 0, DRAM read: 45.0%");
    assertThat(tab.hover(tab.bar("track", "PCIe read"))).startsWith("GPU 0, PCIe read: 10.0 MB/s");
    tab.click(tab.bar("migrations", "faults"));
    assertThat(tab.detail("Faults")).isEqualTo("17");
    tab.click(tab.table("Copies and fills") + " td button", "migrated");
    assertThat(tab.detail("Size")).isEqualTo("2.00 MiB");

    assertThat(tab.text(tab.table("Kernels") + " tbody")).contains("4000", "256", "40", "50.0%");
    assertThat(tab.column("What limits each kernel", "Limit")).containsExactly("memory-bound");
    tab.click(tab.table("What limits each kernel") + " td button", "stream");
    assertThat(tab.detail("Occupancy")).startsWith("50.0%");
    assertThat(tab.detail("Limit")).startsWith("memory-bound");
    assertThat(tab.strings("look.deadEnds()")).isEmpty();
  }

  @Test
  void theSearchReachesPastATablesLastRow() throws IOException {
    try (Recording app = new Recording(folder)) {
      IntStream.range(0, Page.MAX_ROWS).forEach(i -> app.launch("hay" + i, 10 * US));
      app.at(MAIN, "app.Rare.once:4").launch("needle", US);
    }
    Tab tab = open();
    assertThat(tab.text(tab.table("Kernels") + " > .hint")).contains("1 more row");

    tab.search("hay19");
    tab.click("#results .more", "111");
    assertThat(tab.texts("#results li")).hasSize(100);
    for (String text : List.of("needle", "Rare.once")) {
      tab.search(text);
      assertThat(tab.text("#results li")).contains(text, "1 op, 1.00 us");
      tab.click("#results button", text);
      assertThat(tab.detail("From")).isEqualTo("app.Rare.once:4");
    }
  }

  @Test
  void twoProcessesShareTwoGpusAndOneThatHasExitedHoldsNothing() throws IOException {
    for (int pid = 1; pid <= 2; pid++) {
      try (Recording app = new Recording(folder.resolve("jvm" + pid), pid, "pciAddress", "a")) {
        app.trace.properties(DefinitionKind.DEVICE, "ordinal", "1", "pciAddress", "b");
        for (int device = 0; device < 2; device++) {
          app.device(device).malloc(pid * MIB);
          app.launch("k" + pid + device, 10 * MS * pid * pid);
        }
      }
    }
    Tab tab = open();

    assertThat(tab.texts("#figures dt")).contains("2 GPUs busy");
    assertThat(tab.text(tab.table("Kernels") + " tbody"))
        .containsPattern("k21\\s+process 2, GPU 1")
        .containsPattern("k10\\s+process 1, GPU 0");
    assertThat(tab.texts(tab.table("Devices") + " td button")).hasSize(2);
    Tab.Point late = tab.bar("stream", "k20");
    Tab.Point held = tab.bar("track", "1: GPU 0, memory held");
    assertThat(tab.hover(held)).contains("1.00 MiB");
    assertThat(tab.hover(new Tab.Point(late.x(), held.y()))).isEmpty();
  }

  @Test
  void eachRowOfAJobOfManyLeadsToItsOwnProcess() throws IOException {
    for (int pid = 1; pid <= 5; pid++) {
      try (Recording app = new Recording(folder.resolve("jvm" + pid), pid)) {
        app.launch("k" + pid, pid * MS);
        app.block(HostSample.State.LOCKED, "app.Lock" + pid, MS);
        app.launchOnly("lost" + pid);
      }
    }
    Tab tab = open();

    tab.click(tab.table("Devices") + " td button", "process 4");
    assertThat(tab.selected()).isEqualTo("k4");
    tab.click(tab.table("Stragglers") + " td button", "2");
    assertThat(tab.selected()).isEqualTo("k2");
    tab.click(tab.table("Launches that never reported completion") + " td button", "lost3");
    assertThat(tab.detail("Kernel")).isEqualTo("lost3");
    tab.click(tab.table("Time on locks") + " td button", "app.");
    assertThat(tab.detail("Lock")).isEqualTo("app.Lock" + tab.detail("Where").substring(8));
    assertThat(tab.strings("look.deadEnds()")).isEmpty();
  }

  @Test
  void deepStacksAndRangesAreWholeOrSayWhatIsNot() throws IOException {
    try (Recording app = new Recording(folder)) {
      long beginNs = app.now();
      app.pass(MS);
      app.at(IntStream.range(0, 120).mapToObj(i -> "app.Deep.m" + i + ":1").toArray(String[]::new));
      app.launch("k", MS);
      app.sync();
      for (int level = 69; level >= 0; level--) {
        app.pass(US);
        app.range("level " + level + ".", beginNs + level * US);
      }
    }
    Tab tab = open();

    tab.click(".boxes button", "app.Deep.m119:1");
    tab.click("#flame .chosen button", "Show in timeline");
    assertThat(tab.texts("#details li")).hasSize(121).endsWith("app.Deep.m0:1");
    assertThat(tab.hover(tab.bar("ranges", "level 62."))).startsWith("level 62.");
    assertThat(tab.text("#limits")).contains("over 64 rows deep", "6 more bars");
  }

  @Test
  void idsSortAsNumbersAndLeadToTheirWork() throws IOException {
    try (Recording app = new Recording(folder)) {
      for (long id : new long[] {10, Long.MAX_VALUE, 9, -3, Long.MAX_VALUE - 1, 100}) {
        app.externalId(id).launch("k" + id, MS);
      }
    }
    Tab tab = open();
    tab.click(tab.table("External ids") + " th button", "External id");
    assertThat(tab.column("External ids", "External id"))
        .containsExactly("-3", "9", "10", "100", "" + (Long.MAX_VALUE - 1), "" + Long.MAX_VALUE);
    tab.click(tab.table("External ids") + " td button", "100");
    assertThat(tab.selected()).isEqualTo("k100");
  }

  @Test
  void aLongTimelineIsMergedWithoutLosingARecordOrItsColour() throws IOException {
    int steps = 110_000;
    try (Recording app = new Recording(folder)) {
      for (int step = 0; step < steps; step++) {
        app.copy(Direction.HOST_TO_DEVICE, 10_000, Flag.PINNED, true);
        app.launch(step == steps / 2 ? "rare" : "k", 9 * US);
        app.pass(6 * US);
      }
    }
    Tab tab = open();

    assertThat(Files.size(scratch.resolve("report.html"))).isLessThan(2_000_000);
    assertThat(tab.text("#limits")).contains("merged into blocks");
    assertThat(tab.strings("look.totals('stream')"))
        .containsExactly("" + 2 * steps, "" + 10 * US * steps);
    assertThat(tab.string("look.paintedAs('GPU 0, default stream')")).isEqualTo("kernel");
    tab.click(tab.table("Kernels") + " td button", "rare");
    assertThat(tab.selected()).isEqualTo("rare");
    assertThat(tab.detail("Launch call")).isEqualTo("hipModuleLaunchKernel");
  }
}
