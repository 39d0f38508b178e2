package dev.hiptrace.agent.options;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The agent's options, checked. {@code docs/options.md} describes them. */
public final class Options {
  private static final List<String> NAMES =
      Arrays.asList(
          "out",
          "include",
          "exclude",
          "stacks",
          "scopes",
          "mode",
          "start",
          "delay",
          "duration",
          "period",
          "preset",
          "domains",
          "api",
          "preload",
          "overflow",
          "bufferSize",
          "maxSize",
          "jvmEvents",
          "pcSampling",
          "samples",
          "counters",
          "syncLaunches",
          "propagate",
          "cupti");
  private static final List<String> LISTS = Arrays.asList("include", "exclude", "domains", "api");

  public final Path out;
  public final List<String> include;
  public final List<String> exclude;
  public final String stacks;

  /** Also in a JVM whose application may compile its own classes. */
  public final boolean scopesEverywhere;

  public final String mode;
  public final boolean startPaused;
  public final long delayNs;

  /** Zero for no end. */
  public final long durationNs;

  /** Zero for one window. */
  public final long periodNs;

  public final List<String> domains;
  public final List<String> api;
  public final @Nullable Path preload;
  public final boolean waitWhenFull;
  public final long bufferBytes;
  public final long maxBytes;
  public final String jvmEvents;
  public final boolean pcSampling;
  public final boolean samples;
  public final boolean counters;
  public final boolean syncLaunches;
  public final boolean propagate;
  public final @Nullable Path cupti;

  public Options(String text) throws OptionException {
    OptionValues values = new OptionValues(text, NAMES, LISTS);
    Path named = values.path("out");
    out = named == null ? Paths.get("hiptrace-out") : named;
    include = values.list("include");
    exclude = values.list("exclude");
    stacks = values.choice("stacks", "auto", "all", "off");
    scopesEverywhere = values.choice("scopes", "auto", "on").equals("on");
    mode = values.choice("mode", "trace", "annotate");
    startPaused = values.choice("start", "on", "paused").equals("paused");
    boolean alwaysOn = values.choice("preset", "none", "always-on").equals("always-on");
    delayNs = values.nanoseconds("delay", 0);
    durationNs = values.nanoseconds("duration", alwaysOn ? 200_000_000L : 0);
    periodNs = values.nanoseconds("period", alwaysOn ? 10_000_000_000L : 0);
    domains = values.choices("domains", "api", "ops", "ranges");
    api = values.list("api");
    preload = values.path("preload");
    waitWhenFull = values.choice("overflow", "drop", "wait").equals("wait");
    bufferBytes = values.bytes("bufferSize", 64L << 20, 1, 1 << 10);
    maxBytes = values.bytes("maxSize", 2L << 30, 8, 1 << 26);
    jvmEvents = values.choice("jvmEvents", "gc", "jfr", "off");
    pcSampling = values.flag("pcSampling", false);
    samples = values.flag("samples", true);
    counters = values.flag("counters", false);
    syncLaunches = values.flag("syncLaunches", false);
    propagate = values.flag("propagate", true);
    cupti = values.path("cupti");

    if (periodNs > 0 && (durationNs == 0 || durationNs >= periodNs)) {
      throw new OptionException("period= needs a duration= that is shorter");
    }
    if (startPaused && (delayNs > 0 || periodNs > 0)) {
      throw new OptionException(
          "start=paused waits for a trigger, so it cannot go with delay=, period= or a preset");
    }
  }

  public boolean annotateOnly() {
    return mode.equals("annotate");
  }
}
