package dev.hiptrace.replay.report;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens a report in Chromium, and times its frames while the mouse drags the timeline. */
public final class PanBenchmark {
  private static final int FRAMES = 120;

  private PanBenchmark() {}

  /** The one argument is a report. */
  public static void main(String[] args) throws IOException {
    run(Path.of(args[0]).toAbsolutePath());
  }

  /** Prints a line for the report, and one for each of three zooms. */
  public static void run(Path report) throws IOException {
    Tab tab = Tab.open(report);
    System.out.printf(
        "%.1f MB, %,d bars, drawn %.1f s after it began to load%n",
        (double) Files.size(report) / 1e6,
        tab.value("d3.sum(lanes, (lane) => lane.records.length + lane.blocks.length)").asLong(),
        tab.value("performance.now() / 1000").asDouble());
    System.out.println("  in view  median ms  worst ms  of a frame, from its event to its pixels");
    tab.click("nav a", "Timeline");
    for (int parts : new int[] {2, 32, 1024}) {
      tab.press("0");
      for (int zoom = 1; zoom < parts; zoom *= 2) {
        tab.press("w");
      }
      JsonNode ms = pan(tab);
      System.out.printf(
          "%9s %10.1f %9.1f%n", "1/" + parts, ms.get(0).asDouble(), ms.get(1).asDouble());
    }
  }

  private static JsonNode pan(Tab tab) {
    Tab.Point start = tab.element("canvas", "");
    tab.value("look.timeFrames()");
    tab.mouse("mousePressed", start, "left");
    for (int frame = 1; frame <= FRAMES; frame++) {
      tab.mouse("mouseMoved", new Tab.Point(start.x() + 3 * frame, start.y()), "left");
    }
    tab.mouse("mouseReleased", start, "left");
    return tab.value("[d3.median(look.framesMs), d3.max(look.framesMs)]");
  }
}
