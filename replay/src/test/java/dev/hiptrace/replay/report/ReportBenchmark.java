package dev.hiptrace.replay.report;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;

import dev.hiptrace.replay.Recording;
import dev.hiptrace.trace.HostSample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Writes the report of a made-up trace that fills most of its caps, and times Chromium's frames
 * while the mouse drags the timeline. Arguments: a scratch folder, in which the trace and the
 * report stay, and the millions of records.
 */
public final class ReportBenchmark {
  private static final int FRAMES = 120;
  private static final int PATHS = 2000;
  private static final int DEPTH = 24;
  private static final int THREADS = 8;
  private static final int LAUNCHES_PER_STEP = 44;
  private static final int COUNTERS_PER_STEP = 6;

  /** Beside those, two samples, an allocation, a free, a sync and a range. */
  private static final int RECORDS_PER_STEP = 2 * LAUNCHES_PER_STEP + COUNTERS_PER_STEP + 6;

  private ReportBenchmark() {}

  public static void main(String[] args) throws IOException {
    Path scratch = Files.createTempDirectory(Files.createDirectories(Path.of(args[0])), "report");
    long steps = Long.parseLong(args[1]) * 1_000_000 / RECORDS_PER_STEP;
    record(scratch.resolve("trace"), steps);
    long startNs = System.nanoTime();
    Path report = Tab.report(scratch.resolve("report.html"), scratch.resolve("trace"));
    System.out.printf(
        "%,d records, reported in %.0f s to %s%n",
        steps * RECORDS_PER_STEP, (double) (System.nanoTime() - startNs) / 1e9, report);
    explore(report);
  }

  private static void record(Path folder, long steps) throws IOException {
    Random random = new Random(1);
    try (Recording app = Recording.onKnownGpu(folder, 42).simulated()) {
      long[] paths = IntStream.range(0, PATHS).mapToLong(i -> app.path(frames(i))).toArray();
      for (long step = 0; step < steps; step++) {
        int thread = (int) (step % THREADS);
        long beginNs = app.now();
        app.thread(thread + 1, "worker-" + thread).stream(thread).externalId(step);
        long buffer = app.inRanges("request").malloc(MIB * (1 + random.nextInt(64)));
        for (HostSample.State state : List.of(HostSample.State.RUNNING, HostSample.State.NATIVE)) {
          app.at(paths[random.nextInt(PATHS)]).spend(state, MS / 4 + random.nextLong(MS));
        }
        for (int i = 0; i < LAUNCHES_PER_STEP; i++) {
          int site = random.nextInt(PATHS);
          app.at(paths[site]).launch("kernel" + site % 300, US + random.nextLong(40 * US));
        }
        app.sync();
        app.free(buffer);
        app.inRanges().range("request", beginNs);
        long countedNs = COUNTERS_PER_STEP * Recording.COUNTER_NS;
        app.counters(app.now() - countedNs, app.now(), random.ints(6, 0, 100).toArray());
      }
    }
  }

  private static String[] frames(int path) {
    return IntStream.range(0, DEPTH)
        .mapToObj(
            depth ->
                "com.example.model.Layer%d.forward:%d"
                    .formatted(depth, 10 + (path >> ((DEPTH - 1 - depth) / 2))))
        .toArray(String[]::new);
  }

  private static void explore(Path report) throws IOException {
    Tab tab = Tab.open(report);
    System.out.printf(
        "%.1f MB, %,d bars, drawn %.1f s after it began to load%n",
        (double) Files.size(report) / 1e6,
        tab.value("d3.sum(lanes, (lane) => lane.records.length + lane.blocks.length)").asLong(),
        tab.value("performance.now() / 1000").asDouble());
    System.out.println("  in view  median ms  worst ms  CPU ms  for a frame");
    tab.click("nav a", "Timeline");
    tab.call("Performance.enable", Map.of("timeDomain", "threadTicks"));
    for (int parts : new int[] {2, 32, 1024}) {
      tab.press("0");
      for (int zoom = 1; zoom < parts; zoom *= 2) {
        tab.press("w");
      }
      pan(tab, "1/" + parts);
    }
  }

  private static void pan(Tab tab, String inView) {
    Tab.Point start = tab.element("canvas", "");
    tab.value("look.timeFrames()");
    double cpuBeforeMs = cpuMs(tab);
    tab.mouse("mousePressed", start, "left");
    for (int frame = 1; frame <= FRAMES; frame++) {
      tab.mouse("mouseMoved", new Tab.Point(start.x() + 3 * frame, start.y()), "left");
    }
    tab.mouse("mouseReleased", start, "left");
    System.out.printf(
        "%9s %10.1f %9.1f %7.1f%n",
        inView,
        tab.value("d3.median(look.framesMs)").asDouble(),
        tab.value("d3.max(look.framesMs)").asDouble(),
        (cpuMs(tab) - cpuBeforeMs) / tab.value("look.framesMs.length").asDouble());
  }

  /** Of the page's main thread. Other work on the machine changes it little. */
  private static double cpuMs(Tab tab) {
    return tab.call("Performance.getMetrics", Map.of())
        .get("metrics")
        .valueStream()
        .filter(metric -> metric.get("name").asText().equals("TaskDuration"))
        .mapToDouble(metric -> 1000 * metric.get("value").asDouble())
        .sum();
  }
}
