package dev.hiptrace.replay.summary;

import com.fasterxml.jackson.annotation.JsonValue;

/** What limits a kernel, or why the counters cannot tell. */
public enum Verdict {
  MEMORY_BOUND("memory-bound", "move fewer bytes, with fused kernels or smaller types"),
  COMPUTE_BOUND("compute-bound", "do less arithmetic, or use tensor cores and smaller types"),
  UNDERFILLED("underfilled", "most SMs have no work; launch more blocks, or larger batches"),
  NO_CLEAR_LIMIT(
      "no clear limit", "the SMs have work, but neither DRAM nor arithmetic is near its peak"),
  TOO_SHORT(
      "too short",
      "its launches are shorter than a sample, and too few or too brief for an estimate"),
  OVERLAPS_OTHERS("overlaps others", "the counters are the whole GPU's, and other work ran too"),
  NOT_SAMPLED("not sampled", "no sample of the counters was taken or kept while it ran");

  private final String label;
  private final String meaning;

  Verdict(String label, String meaning) {
    this.label = label;
    this.meaning = meaning;
  }

  @JsonValue
  public String label() {
    return label;
  }

  String explanation() {
    return label + ": " + meaning + ".";
  }
}
