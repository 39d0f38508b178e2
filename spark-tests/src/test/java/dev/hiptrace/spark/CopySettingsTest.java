package dev.hiptrace.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopySettingsTest {
  private final SparkConf conf = new SparkConf(false).set("spark.app.id", "app-1");
  private final List<String> said = new ArrayList<>();
  private final CopySettings settings = new CopySettings(conf, said::add);

  @ParameterizedTest
  @CsvSource({"30,30,0", "' 2 MIN ',120,0", "5s,5,0", "soon,15,1", "0,15,1", "-3s,15,1", "'',15,1"})
  void theIntervalIsUnderstoodOrGetsALine(String text, long seconds, int lines) {
    conf.set("spark.hiptrace.copyEvery", text);
    assertThat(settings.interval()).hasSeconds(seconds);
    assertThat(said).hasSize(lines);
  }

  @Test
  void eachApplicationHasAFolderAndABlankTargetMeansNoCopy() {
    conf.set("spark.hiptrace.copyTo", " ");
    assertThat(settings.wantsACopy()).isFalse();
    conf.set("spark.hiptrace.copyTo", " file:///traces/ ");
    assertThat(settings.folder("executor-0")).hasToString("file:/traces/app-1/executor-0");
  }
}
