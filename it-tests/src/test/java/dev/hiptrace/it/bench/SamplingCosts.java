package dev.hiptrace.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.samples.SampledLoop;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/** What samples cost a JVM with many threads. */
final class SamplingCosts {
  /** A pair of spells takes a second. */
  private static final int PAIRS = 6 * Sample.ROUNDS;

  private SamplingCosts() {}

  static void withManyThreads() throws IOException {
    for (int release : List.of(8, 11, 17, 21, 25)) {
      measure(release);
    }
  }

  /** On one core, so that the sampler's own CPU time is the application's loss too. */
  private static void measure(int release) throws IOException {
    try (Scratch scratch = Scratch.create()) {
      App app =
          App.of(scratch.folder(), SampledLoop.class, PAIRS)
              .jdk(release)
              .flags("-Djni.library=" + Build.library("portable", "portable"))
              .flags("-Dswitch.library=" + Build.library("sampled_loop", "sampled_loop"))
              .through("taskset", "--cpu-list", "0");
      double[] printed = Scratch.numbers(app.start().await(Duration.ofSeconds(PAIRS + 120)));
      AtomicLong samples = new AtomicLong();
      Trace.find(scratch.folder())
          .getFirst()
          .scan(record -> samples.addAndGet(record instanceof HostSample ? 1 : 0));
      assertThat(samples).hasPositiveValue();
      System.out.printf(
          Locale.ROOT,
          "%-68s %9.2f  (standard error %.2f; %d samples)%n",
          "slower with samples, 500 threads on JDK " + release + ", % (target 1)",
          printed[0],
          printed[1],
          samples.get());
    }
  }
}
