package dev.hiptrace.spark;

import java.time.Duration;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.network.util.JavaUtils;

/** Where an executor's trace is copied to, and how often. */
final class CopySettings {
  private static final String COPY_TO = "spark.hiptrace.copyTo";
  private static final String COPY_EVERY = "spark.hiptrace.copyEvery";
  private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(15);
  private static final Duration MIN_INTERVAL = Duration.ofMillis(100);

  private final SparkConf conf;
  private final Consumer<String> say;

  CopySettings(SparkConf conf, Consumer<String> say) {
    this.conf = conf;
    this.say = say;
  }

  boolean wantsACopy() {
    return !target().isEmpty();
  }

  private String target() {
    return conf.get(COPY_TO, "").trim();
  }

  Path folder(String name) {
    // A colon, as in an IPv6 address, would pass for the end of a scheme.
    return new Path(new Path(target(), conf.getAppId()), name.replace(':', '_'));
  }

  Configuration hadoop() {
    return SparkHadoopUtil.get().newConfiguration(conf);
  }

  Duration interval() {
    if (!conf.contains(COPY_EVERY)) {
      return DEFAULT_INTERVAL;
    }
    String text = conf.get(COPY_EVERY);
    Duration interval = parse(text.replace(" ", ""));
    if (interval.compareTo(MIN_INTERVAL) >= 0) {
      return interval;
    }
    say.accept(
        COPY_EVERY
            + " is '"
            + text
            + "', but must be a time from 100ms up, such as 30s or 5min. Copying every "
            + DEFAULT_INTERVAL.toMillis() / 1000
            + " s.");
    return DEFAULT_INTERVAL;
  }

  /** A bare number is seconds. Returns zero for what is no time. */
  private static Duration parse(String text) {
    try {
      return Duration.ofMillis(JavaUtils.timeStringAsMs(text.matches("\\d+") ? text + "s" : text));
    } catch (NumberFormatException e) {
      return Duration.ZERO;
    }
  }
}
