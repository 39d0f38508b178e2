package dev.hiptrace.it.hip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;

/** A graph's ops name the lines that put them in the graph, or else no line at all. */
class CapturePathsTest {
  private static final List<String> IN_ONE_LINE =
      List.of(
          "chain", "again", "paused", "clone", "added", "set", "updated", "disabled", "refusal");

  private static final int GENERATED = Integer.getInteger("graphs.count", 40);

  @TempDir Path folder;

  @OnHipReleases
  void anOpHasThePathThatCapturedIt(String version) {
    Recorded run =
        App.of(folder, Captures.class, GENERATED)
            .hip(version)
            .env("DEBUG_HIP_GRAPH_SEGMENT_SCHEDULING", 0)
            .trace();

    assertThat(run.losses()).isEmpty();
    checkWrittenGraphs(run);
    assertThat(traced(run, "child set"))
        .containsExactlyInAnyOrderElementsOf(
            withoutPaths(printed(run, "child set"), "templateKernel"));
    List<String> withChildren = new ArrayList<>(List.of("nested", "distinct"));
    IntStream.range(0, GENERATED).forEach(i -> withChildren.add("generated " + i));
    for (String name : withChildren) {
      assertThat(traced(run, name))
          .as(name)
          .containsExactlyInAnyOrderElementsOf(printed(run, name));
      // That release may leave out when the last kernel of each child graph began.
      if (!version.equals("6.3.3")) {
        assertThat(traced(run, name)).as(name).isEqualTo(printed(run, name));
      }
    }
    checkTimes(run, version.equals("6.3.3"));
  }

  @OnHipReleases(from = "7")
  void alikeKernelsAroundAChildGraphHaveNoPathWhereHipHidesTheirOrder(String version) {
    Recorded run = App.of(folder, Captures.class, GENERATED).hip(version).trace();

    checkWrittenGraphs(run);
    assertThat(traced(run, "nested"))
        .isEqualTo(withoutPaths(printed(run, "nested"), "EmptyKernel"));
    for (int i = 0; i < GENERATED; i++) {
      // Some of their ops are lost, as GraphsTest shows.
      List<String> made =
          printed(run, "generated " + i).stream().map(CapturePathsTest::pathOf).toList();
      assertThat(traced(run, "generated " + i).stream().map(CapturePathsTest::pathOf))
          .filteredOn(path -> !path.equals("[]"))
          .satisfies(paths -> assertThat(made).filteredOn(paths::contains).isEqualTo(paths));
    }
    assertThat(traced(run, "distinct")).isEqualTo(printed(run, "distinct"));
  }

  private static void checkTimes(Recorded run, boolean areShiftedByHip) {
    assertThat(run.kernels())
        .filteredOn(op -> op.name().orElseThrow().equals("sleepMicroseconds"))
        .hasSize(Captures.SLEEPS)
        .allMatch(op -> op.endNs() - op.beginNs() >= Captures.SLEEP_US * 1000L);
    assertThat(run.kernels().stream().anyMatch(op -> !op.hasDuration())).isEqualTo(areShiftedByHip);
    assertThat(run.notices().stream().anyMatch(text -> text.contains("PACKET_CAPTURE=0")))
        .isEqualTo(areShiftedByHip);
  }

  private static void checkWrittenGraphs(Recorded run) {
    SoftAssertions softly = new SoftAssertions();
    for (String name : IN_ONE_LINE) {
      softly.assertThat(traced(run, name)).as(name).isEqualTo(printed(run, name));
    }
    softly
        .assertThat(traced(run, "forked"))
        .containsExactlyInAnyOrderElementsOf(printed(run, "forked"));
    softly
        .assertThat(traced(run, "alike"))
        .isEqualTo(withoutPaths(printed(run, "alike"), "EmptyKernel"));
    softly.assertAll();
    assertThat(run.all(GpuOp.class))
        .allMatch(op -> op.capturePathExact() == op.capturePath().isPresent())
        .filteredOn(op -> op.capturePath().isPresent())
        .allMatch(op -> Recorded.frames(op).stream().anyMatch(at -> at.methodName().equals("run")));
    assertThat(run.kernels())
        .filteredOn(op -> !op.inGraph())
        .singleElement()
        .matches(op -> op.capturePath().isEmpty());
  }

  private static List<String> printed(Recorded run, String name) {
    String line =
        run.output().stdout().lines().filter(it -> it.startsWith(name + ",")).findAny().get();
    return Stream.of(line.split(",")).skip(1).toList();
  }

  private static String pathOf(String op) {
    return op.substring(op.indexOf('['));
  }

  private static List<String> withoutPaths(List<String> ops, String kernel) {
    return ops.stream().map(op -> op.startsWith(kernel) ? kernel + " []" : op).toList();
  }

  /** In the order in which they ran. */
  private static List<String> traced(Recorded run, String name) {
    return run.all(GpuOp.class).stream()
        .filter(op -> op.ranges().contains(name) && op.kind() != GpuOp.Kind.BARRIER)
        .sorted(Comparator.comparingLong(GpuOp::beginNs))
        .map(op -> workOf(op) + " " + linesOf(op).toString().replace(",", ""))
        .toList();
  }

  private static String workOf(GpuOp op) {
    String name = op.kind() == GpuOp.Kind.KERNEL ? op.name().orElse("") : op.kind().toString();
    return name.contains("templateKernel") ? "templateKernel" : name;
  }

  private static List<Integer> linesOf(GpuOp op) {
    return op.capturePath().map(JavaPath::frames).orElse(List.of()).stream()
        .filter(frame -> frame.className().equals(Captures.class.getName()))
        .map(Frame::line)
        .toList();
  }
}
