package dev.hiptrace.it;

import static dev.hiptrace.it.harness.Recorded.encloses;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hiptrace.examples.Transpose;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.RoctxUse;
import dev.hiptrace.it.programs.Vendor;
import dev.hiptrace.it.programs.VirtualThreads;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.TimedRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** roctx in both directions, and life beside another tracer. */
class VendorToolsTest {
  @TempDir Path folder;

  private App logged(App app) {
    return app.env("HSASIM_ROCTX_LOG", folder.resolve("roctx.log"));
  }

  /** Each call that the library got, without its thread and id. */
  private List<String> roctxLog() throws IOException {
    return Files.readAllLines(folder.resolve("roctx.log")).stream()
        .map(line -> line.split("\t", -1))
        .map(
            fields ->
                (fields[1].replaceAll("roctx|Range|A$", "")
                        + " "
                        + fields[2].replaceAll("dev\\.hiptrace\\.([a-z]+\\.)*", ""))
                    .strip())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"libroctx64.so", "librocprofiler-sdk-roctx.so"})
  void theApplicationsRangesAreRecordedOnceAndOursAreForwarded(String library) throws IOException {
    Recorded run =
        logged(App.of(folder, RoctxUse.class)).flags("-Droctx.library=" + library).trace();

    assertThat(run.output().stdout())
        .as("the levels that it would get untraced")
        .isEqualTo("0\n1\n1\n0\n-1\n");
    assertThat(run.ownRanges())
        .extracting(TimedRange::name)
        .containsExactlyInAnyOrder("crossing", "outer", "started");
    assertThat(run.all(Mark.class)).extracting(Mark::name).containsExactly("mark", "");
    assertThat(run.kernels())
        .extracting(GpuOp::ranges)
        .containsExactly(List.of("outer"), List.of("outer", "crossing"));
    assertThat(run.ranges("RoctxUse.work"))
        .singleElement()
        .matches(work -> encloses(run.ranges("outer").getFirst(), work));
    assertThat(run.notices()).containsExactly("pops or stops with nothing open: 1");
    assertThat(roctxLog())
        .containsSequence(
            "Push outer",
            "Push RoctxUse.work",
            "Push crossing",
            "Mark mark",
            "Pop",
            "Pop",
            "Push crossing",
            "Pop",
            "Pop");
  }

  @Test
  void aNativeLibrarysRangesComeThroughTheHook() {
    Recorded run =
        App.of(folder, Vendor.class, "open", "set_up", "launch_in_range")
            .flags(BindingStylesTest.vendorFlag(false))
            .options("preload=libroctx64.so")
            .trace();

    assertThat(run.ownRanges()).extracting(TimedRange::name).containsExactly("native range");
    assertThat(run.all(Mark.class)).extracting(Mark::name).containsExactly("native mark");
    assertThat(run.kernels().getFirst().ranges()).containsExactly("native range");
    assertThat(run.ranges("Vendor.main")).hasSize(1);
  }

  @Test
  void roctxPausesAndResumesSingleThreads() {
    Recorded run =
        App.of(folder, RoctxUse.class, "threads")
            .flags("-Droctx.library=librocprofiler-sdk-roctx.so")
            .trace();

    assertThat(
            run.calls("hipModuleLaunchKernel").stream()
                .sorted(Comparator.comparingLong(ApiCall::beginNs)))
        .extracting(call -> call.thread().get())
        .containsExactly("traced", "main");
    assertThat(run.kernels()).hasSize(2);
  }

  @Test
  void annotatingLeavesTheTracerSlotAloneAndGivesRangesAndIds() throws IOException {
    Recorded run =
        logged(App.of(folder, Transpose.class, 2))
            .options("mode=annotate,preload=" + Build.library("roctracer64", "id_log"))
            .trace();

    assertThat(run.calls()).isEmpty();
    assertThat(run.losses()).isEmpty();
    assertThat(roctxLog())
        .startsWith("Push Transpose.main")
        .endsWith("Pop")
        .filteredOn("Push Transpose.iteration"::equals)
        .hasSize(4);
    List<String> log =
        run.output().stdout().lines().filter(line -> !line.startsWith("PASSED")).toList();
    assertThat(String.join(";", log) + ";").matches("(push \\d{10};pop;)+");
    // Two lines for each of an iteration's eight calls.
    List<String> lastIteration = log.subList(log.size() - 16, log.size());
    assertThat(lastIteration).isEqualTo(log.subList(log.size() - 32, log.size() - 16));
    assertThat(lastIteration.stream().distinct())
        .as("one id for each call site, and the pop")
        .hasSize(9);
  }

  @Test
  void onVirtualThreadsRangesAreStartedAndStopped() throws IOException {
    Recorded run = logged(App.of(folder, VirtualThreads.class, "libroctx64.so")).trace();

    Map<String, Long> calls =
        roctxLog().stream()
            .map(line -> line.replaceAll("-\\d+", ""))
            .collect(groupingBy(line -> line, counting()));
    long steps = (long) VirtualThreads.THREADS * VirtualThreads.ROUNDS;
    assertThat(calls)
        .contains(
            entry("Start range", (long) VirtualThreads.THREADS),
            entry("Start VirtualThreads.launchAndPark", steps));
    assertThat(calls.keySet())
        .noneMatch(call -> call.startsWith("Push") && !call.matches(".*(main|Hip\\..*)"));
    assertThat(calls.get("Stop"))
        .isEqualTo(roctxLog().stream().filter(line -> line.startsWith("Start")).count());
    assertThat(run.ownRanges()).as("none comes back").hasSize(VirtualThreads.THREADS);
  }

  @Test
  void losingTheTracerSlotIsSaid() {
    Recorded run =
        App.of(folder, Vendor.class, "open", "set_up", "take_tracer_slot", "launch")
            .flags(BindingStylesTest.vendorFlag(false))
            .trace();

    assertThat(run.output().agentLines())
        .hasSize(2)
        .last()
        .asString()
        .contains("another tracer", "mode=annotate");
    assertThat(run.losses()).containsExactly("CUT_SHORT");
  }
}
