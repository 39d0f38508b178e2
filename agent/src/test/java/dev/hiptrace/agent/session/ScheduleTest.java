package dev.hiptrace.agent.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.agent.options.OptionException;
import dev.hiptrace.agent.options.Options;
import dev.hiptrace.agent.probe.FakeClock;
import dev.hiptrace.agent.probe.FakeProbe;
import dev.hiptrace.trace.encoding.StatusWord;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
  private final FakeClock clock = new FakeClock();
  private final FakeProbe probe = new FakeProbe(clock);

  private List<String> switches(String options, long cancelAtMs) throws OptionException {
    Schedule schedule = new Schedule(probe, clock, new Options(options));
    clock.at(cancelAtMs, schedule::cancel);
    schedule.begin();
    if (schedule.needsThread()) {
      schedule.run();
    }
    return probe.log;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                              | on at 0
          start=paused                    | off at 0
          delay=2s                        | off at 0, on at 2000
          duration=3s                     | on at 0, off at 3000
          delay=2s,duration=3s            | off at 0, on at 2000, off at 5000
          preset=always-on                | on at 0, off at 200, on at 10000, off at 10200
          delay=1s,duration=1s,period=10s | off at 0, on at 1000, off at 2000, on at 11000, off at 12000
          """)
  void windowsFollowTheOptions(String options, String expected) throws OptionException {
    assertThat(switches(options, 15_000)).containsExactly(expected.split(", "));
  }

  @Test
  void aDurationCountsFromTheTrigger() throws OptionException {
    clock.at(700, () -> probe.setStatus(StatusWord.WINDOW_BEGIN_NS, 1));

    assertThat(switches("start=paused,duration=1s", 15_000))
        .containsExactly("off at 0", "off at 1700");
  }

  @Test
  void nothingIsSwitchedOnceTheUserHasTakenOver() throws OptionException {
    assertThat(switches("duration=3s", 1000)).containsExactly("on at 0");
  }
}
