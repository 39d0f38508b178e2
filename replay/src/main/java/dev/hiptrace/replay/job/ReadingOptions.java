package dev.hiptrace.replay.job;

import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which traces make a job, and how their paths are read. */
public final class ReadingOptions {
  @Option(names = "--latest", description = "Only the newest run, if the folder holds several.")
  private boolean latest;

  @Mixin private CallerOptions callers = new CallerOptions();

  boolean latest() {
    return latest;
  }

  CallerOptions callers() {
    return callers;
  }
}
