package dev.hiptrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.Pauses;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.JvmPause;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JvmPausesTest {
  @TempDir Path folder;

  private static void assertPauseBetweenCalls(Recorded run, JvmPause.Cause cause) {
    List<ApiCall> calls = run.calls("hipSetDevice");
    assertThat(run.all(JvmPause.class))
        .anyMatch(
            pause ->
                pause.cause() == cause
                    && pause.beginNs() > calls.get(0).endNs()
                    && pause.beginNs() < calls.get(1).beginNs());
  }

  @Test
  void gcPausesAreOnTheTracesClockByDefault() {
    Recorded run = App.of(folder, Pauses.class).trace();

    assertPauseBetweenCalls(run, JvmPause.Cause.GC);
    assertThat(run.all(JvmPause.class)).allMatch(pause -> pause.cause() == JvmPause.Cause.GC);
  }

  @Test
  void theFlightRecorderAddsSafepointsAndMonitorWaits() {
    Recorded run = App.of(folder, Pauses.class).options("jvmEvents=jfr").trace();

    assertPauseBetweenCalls(run, JvmPause.Cause.SAFEPOINT);
    OptionalLong waiter = OptionalLong.of(Long.parseLong(run.output().stdout().strip()));
    assertThat(run.all(JvmPause.class))
        .anyMatch(
            pause ->
                pause.cause() == JvmPause.Cause.MONITOR
                    && pause.threadId().equals(waiter)
                    && pause.endNs() - pause.beginNs() > 50_000_000);
  }
}
