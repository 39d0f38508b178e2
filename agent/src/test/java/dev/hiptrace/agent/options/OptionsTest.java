package dev.hiptrace.agent.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @Test
  void optionsAsPeopleTypeThemMeanTheSame() throws OptionException {
    Options typed =
        new Options(
            " OUT = \"my traces\" , Stacks=ALL,,max-size= 1.5 GiB,delay=1.5 S, domains=API, Ops,include=a.B;c.*,Include=d\r\n");

    assertThat(typed)
        .usingRecursiveComparison()
        .isEqualTo(
            new Options(
                "out=my traces,stacks=all,maxSize=1536m,delay=1500ms,domains=api+ops,include=a.B+c.*+d"));
    assertThat(typed.maxBytes).isEqualTo(3L << 29);
    assertThat(typed.delayNs).isEqualTo(1_500_000_000L);
    assertThat(typed.include).containsExactly("a.B", "c.*", "d");
    assertThat(new Options("domains=ops,api").domains).containsExactly("ops", "api");
    assertThat(new Options("out=~/t").out).isEqualTo(Path.of(System.getProperty("user.home"), "t"));
  }

  @Test
  void aFolderMayHaveAnEqualsSignInItsName() throws OptionException {
    assertThat(new Options("out=runs/mode=fast").out).hasToString("runs/mode=fast");
    assertThat(new Options("out='x;stacks=all'").out).hasToString("x;stacks=all");
  }

  @Test
  void thePresetGivesWayToExplicitTimes() throws OptionException {
    Options options = new Options("preset=alwaysOn,period=1min");

    assertThat(options.durationNs).isEqualTo(200_000_000L);
    assertThat(options.periodNs).isEqualTo(60_000_000_000L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "output=x | the nearest is out=",
        "start=pause | the nearest is start=paused",
        "domains=ranges,opps | the nearest is domains=ops",
        "out=x;stacks=all | put a comma between out= and stacks=",
        "include=a.b Stacks = all | put a comma between include= and stacks=",
        "stacks | needs a value",
        "out= | empty value",
        "out=a,out=A | given twice",
        "delay=5 | not a time with a unit",
        "duration=-1s | not a time with a unit",
        "maxSize=100 | not a size from 8MB",
        "bufferSize=2g | not a size from 1MB to 1GB",
        "period=1s | needs a duration",
        "period=1s,duration=1s | needs a duration",
        "start=paused,delay=1s | cannot go with delay"
      })
  void aBadOptionNamesItsCause(String text, String message) {
    assertThatThrownBy(() -> new Options(text))
        .isInstanceOf(OptionException.class)
        .hasMessageContaining(message);
  }
}
