package dev.hiptrace.it;

import static dev.hiptrace.it.harness.Recorded.frames;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.Vendor;
import dev.hiptrace.it.styles.LongLoops;
import dev.hiptrace.it.styles.OneAfterTheOther;
import dev.hiptrace.it.styles.TwoCallers;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every way to reach the GPU gives each op its Java caller, with no option set. */
class BindingStylesTest {
  private static final List<String> STYLES =
      List.of(
          "Ffm$Generated",
          "Ffm$Unbound",
          "Ffm$GenericHelper",
          "Ffm$Critical",
          "Ffm$CapturingErrno",
          "ThroughLibrary",
          "Jni",
          "Jni$Reflective",
          "Jna");

  @TempDir Path folder;

  static String vendorFlag(boolean dependsOnHip) {
    return "-Dvendor.library="
        + (dependsOnHip
            ? Build.library(
                "vendor-linked",
                "vendor",
                "-L" + Build.hipFolder("6.3.3"),
                "-Wl,--no-as-needed",
                "-lamdhip64")
            : Build.library("vendor", "vendor"));
  }

  static Stream<Object[]> stylesAndSizes() {
    return STYLES.stream()
        .flatMap(style -> Stream.of(new Object[] {style, 100}, new Object[] {style, 100_000}));
  }

  private static List<GpuOp> inLaunchOrder(Recorded run, int launches) {
    assertThat(run.losses()).isEmpty();
    assertThat(run.kernels().size()).isEqualTo(launches);
    return run.kernels().stream()
        .sorted(Comparator.comparingLong(op -> op.correlationId().getAsLong()))
        .toList();
  }

  private static Frame site(Class<?> owner, String marker) {
    return new Frame(owner.getName(), "work", Build.lineOf(owner, marker));
  }

  @ParameterizedTest
  @MethodSource("stylesAndSizes")
  void eachOpHasTheLineOfItsCaller(String style, int launches) {
    App app =
        App.of(folder, TwoCallers.class, style, launches)
            .flags(vendorFlag(style.equals("ThroughLibrary")));
    Recorded run = (launches > 100 ? app.plainJvm() : app).trace();

    Frame third = site(TwoCallers.Second.class, "// third site");
    List<Frame> sites =
        List.of(
            site(TwoCallers.First.class, "// first site"),
            site(TwoCallers.First.class, "// second site"),
            third,
            third,
            third);
    List<GpuOp> ops = inLaunchOrder(run, launches);
    for (int i = 0; i < launches; i++) {
      assertThat(frames(ops.get(i)).get(1)).as("launch %d", i).isEqualTo(sites.get(i % 5));
    }
    List<ApiCall> calls = run.calls("hipModuleLaunchKernel");
    assertThat(calls.stream().filter(call -> call.result().equals(OptionalInt.of(0))).count())
        .isEqualTo(launches);
    if (launches > 100) {
      assertThat(calls.stream().filter(ApiCall::walked).count()).isLessThan(launches / 2);
      // Nothing in main's reach hints at a GPU, so it has no scope; its stack is recognised all the
      // same.
      assertThat(calls.stream().filter(ApiCall::pathExact).count())
          .isGreaterThan(launches * 9L / 10);
    }
  }

  @ParameterizedTest
  @CsvSource({"Ffm$Generated, auto", "Jni, auto", "Ffm$Generated, all", "Ffm$Critical, all"})
  void inALongMainEachOpIsRightOrIsMarkedAsInferred(String style, String stacks) {
    Recorded run =
        App.of(folder, LongLoops.class, style)
            .plainJvm()
            .flags(vendorFlag(false))
            .options("stacks=" + stacks)
            .trace();

    int firstLoop = Build.lineOf(LongLoops.class, "// first loop");
    int secondLoop = Build.lineOf(LongLoops.class, "// second loop");
    List<GpuOp> ops = inLaunchOrder(run, LongLoops.LAUNCHES);
    for (int i = 0; i < ops.size(); i++) {
      List<Frame> path = frames(ops.get(i));
      boolean isRight =
          path.getFirst().line() == (i < LongLoops.SECOND_LOOP_FROM ? firstLoop : secondLoop)
              && path.get(1).className().endsWith("Latecomer") == (i >= LongLoops.LATECOMER_FROM);
      boolean isExact = ops.get(i).pathExact();
      assertThat(stacks.equals("all") ? isRight && isExact : isRight || !isExact)
          .as("launch %d at %s", i, path)
          .isTrue();
    }
    assertThat(frames(ops.getLast()).get(1).line())
        .isEqualTo(Build.lineOf(LongLoops.class, "// late site"));
  }

  @Test
  void underAMainThatLeadsToTheGpuPathsAreExactWithoutWalks() {
    Recorded run = App.of(folder, OneAfterTheOther.class).plainJvm().trace();

    List<GpuOp> ops = inLaunchOrder(run, 2 * OneAfterTheOther.LAUNCHES);
    for (int i = 0; i < ops.size(); i++) {
      assertThat(frames(ops.get(i)).get(1).methodName())
          .isEqualTo(i < OneAfterTheOther.LAUNCHES ? "train" : "evaluate");
    }
    assertThat(run.calls().stream().filter(call -> call.pathExact() && !call.walked()).count())
        .isGreaterThan(OneAfterTheOther.LAUNCHES);
  }

  @Test
  void withoutStacksOpsHaveNoPath() {
    Recorded run =
        App.of(folder, TwoCallers.class, "Ffm$Generated", 100).options("stacks=off").trace();

    assertThat(run.kernels())
        .hasSize(100)
        .allMatch(op -> op.path().isEmpty() && op.thread().equals(Optional.of("main")));
  }

  @Test
  void aLibrarysOwnThreadsAndFailuresAreRecorded() {
    Recorded run =
        App.of(folder, Vendor.class, "open", "set_up", "launch_on_own_thread", "fail")
            .flags(vendorFlag(false))
            .trace();

    assertThat(run.output().stdout()).isEqualTo("0\n0\n0\n101\n");
    assertThat(run.losses()).isEmpty();
    assertThat(run.kernels())
        .singleElement()
        .matches(op -> op.thread().get().equals("vendor-worker") && op.forWaitingThread())
        .matches(op -> Recorded.frames(op).getFirst().className().equals(Vendor.class.getName()));
    assertThat(run.calls("hipSetDevice"))
        .extracting(call -> call.result().getAsInt())
        .containsExactly(0, 101);
  }

  @Test
  void aCallThatBothLoadsAndUsesHipLeavesAGap() {
    Recorded run =
        App.of(folder, Vendor.class, "set_up", "launch").flags(vendorFlag(false)).trace();

    assertThat(run.losses()).containsExactly("BEFORE_HOOK");
    assertThat(run.notices()).singleElement().asString().contains("preload=");
    assertThat(run.calls()).extracting(ApiCall::name).containsExactly("hipModuleLaunchKernel");
  }

  @Test
  void preloadingClosesTheGap() {
    Recorded run =
        App.of(folder, Vendor.class, "set_up", "launch")
            .flags(vendorFlag(false))
            .options("preload=libamdhip64.so")
            .trace();

    assertThat(run.losses()).isEmpty();
    assertThat(run.calls())
        .extracting(ApiCall::name)
        .containsExactly("hipModuleLoad", "hipModuleGetFunction", "hipModuleLaunchKernel");
  }
}
