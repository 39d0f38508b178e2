package dev.hiptrace.it;

import static dev.hiptrace.it.harness.Recorded.encloses;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.it.programs.ApiUse;
import dev.hiptrace.it.programs.Families;
import dev.hiptrace.it.programs.Steady;
import dev.hiptrace.it.programs.Toggling;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.Window;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The API, triggers and filters. */
class ControlTest {
  @TempDir Path folder;

  @Test
  void theApiWorksAndSurvivesMisuse() {
    try (Running app = App.of(folder, ApiUse.class).start()) {
      app.awaitOutput("flushed");
      Recorded live = Recorded.of(new Output(0, "", ""), folder.resolve("hiptrace-out"));
      Recorded run = Recorded.of(app.await().succeeded(), folder.resolve("hiptrace-out"));

      assertThat(live.trace().state()).isEqualTo(Trace.State.RUNNING);
      assertThat(live.kernels()).as("after the flush").hasSize(2);
      String program = ApiUse.class.getName();
      assertThat(run.ownRanges())
          .extracting(range -> range.name() + "|" + range.group().orElse(""))
          .containsExactlyInAnyOrder(
              program + ".unnamed|",
              "by annotation|model",
              program + ".main|",
              "across threads|requests",
              "left open inside 😀|",
              "|",
              "opened while paused|",
              "never closed|");
      assertThat(run.all(Mark.class)).extracting(Mark::name).containsExactly("");
      assertThat(run.notices()).containsExactly("pops or stops with nothing open: 3");
      assertThat(run.kernels().getFirst().ranges())
          .containsExactly(program + ".main", "by annotation");

      GpuOp slow = run.kernels().getLast();
      assertThat(run.kernels()).hasSize(2);
      assertThat(slow.externalId()).hasValue(-5);
      assertThat(slow.ranges()).containsExactly("opened while paused");
      assertThat(slow.endNs())
          .as("finished after its window")
          .isGreaterThan(run.all(Window.class).get(1).endNs());
    }
  }

  @Test
  void withoutTheAgentTheApiDoesNothing() {
    Output output = App.of(folder, ApiUse.class).untraced().run();

    assertThat(output).isEqualTo(new Output(0, "flushed\n", ""));
    assertThat(folder).isEmptyDirectory();
  }

  @OnHipReleases(from = "6.3.3")
  void pausingWhileThreadsLaunchKeepsEachCallWithItsOp(String version) {
    Recorded run = App.of(folder, Toggling.class).hip(version).options("start=paused").trace();

    assertThat(run.losses()).isEmpty();
    assertThat(run.notices()).isEmpty();
    assertThat(run.all(Window.class)).hasSize(300);
    Set<Long> launched =
        run.calls("hipModuleLaunchKernel").stream().map(ApiCall::correlationId).collect(toSet());
    assertThat(launched.size()).isGreaterThan(300).isEqualTo(run.kernels().size());
    assertThat(
            run.kernels().stream()
                .filter(
                    op ->
                        !launched.contains(op.correlationId().getAsLong())
                            || !op.ranges().equals(List.of("step"))))
        .isEmpty();
  }

  @Test
  void aDelayAndADurationMakeOneWindow() {
    Recorded run = App.of(folder, Steady.class, 6000).options("delay=4s,duration=1s").trace();

    assertThat(run.all(Window.class)).hasSize(1);
    Window window = run.all(Window.class).getFirst();
    assertThat(window.beginNs() - run.trace().startNs()).isGreaterThanOrEqualTo(4_000_000_000L);
    assertThat(window.endNs() - run.trace().startNs()).isGreaterThanOrEqualTo(5_000_000_000L);
    assertThat(run.calls())
        .isNotEmpty()
        .allMatch(
            call ->
                call.name().equals("hipModuleLaunchKernel") && call.beginNs() >= window.beginNs());
    assertThat(run.kernels()).hasSameSizeAs(run.calls());
    assertThat(run.ranges("Steady.main")).singleElement().matches(main -> encloses(main, window));
  }

  @Test
  void windowsRepeatAndReportsShowThem() {
    Recorded run =
        App.of(folder, Steady.class, 2000).options("duration=100ms,period=400ms").trace();

    List<Window> windows = run.all(Window.class);
    assertThat(windows).hasSizeGreaterThan(3);
    assertThat(run.kernels()).isNotEmpty().hasSameSizeAs(run.calls("hipModuleLaunchKernel"));
    assertThat(Build.hiptrace("summary", run.trace().folder()).succeeded().stdout())
        .contains(windows.size() + " windows");
  }

  @Test
  void filtersKeepOnlyTheChosenCalls() {
    Recorded run =
        App.of(folder, Families.class).options("domains=api,api=hipmem*,!hipMemset*").trace();

    assertThat(run.calls())
        .extracting(ApiCall::name)
        .containsExactly("hipMemcpyAsync", "hipMemcpy", "hipMemcpy", "hipMemcpy2D");
    assertThat(run.all(GpuOp.class)).isEmpty();
    assertThat(run.all(TimedRange.class)).isEmpty();
    assertThat(run.losses()).isEmpty();
  }

  @Test
  void opsKeepTheirCallersWhenCallsAreFilteredOut() {
    Recorded run = App.of(folder, Families.class).options("domains=ops").trace();

    assertThat(run.calls()).isEmpty();
    assertThat(run.kernels())
        .hasSize(2)
        .allMatch(op -> op.path().get().toString().contains("Families.main:"));
  }
}
