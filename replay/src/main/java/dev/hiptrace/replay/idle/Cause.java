package dev.hiptrace.replay.idle;

/** What held up the thread whose work a GPU waited for. Where two overlap, the earlier counts. */
public enum Cause {
  GC("gc", "garbage collection"),
  SAFEPOINT("safepoint", "safepoints"),
  LOCK("lock", "a lock wait"),
  SYNC("sync", "a sync"),
  RUNTIME("runtime", "slow runtime calls"),
  HOST("host", "host code");

  private final String id;
  private final String words;

  Cause(String id, String words) {
    this.id = id;
    this.words = words;
  }

  /** What follows {@code idle-} in a rule's name. */
  public String id() {
    return id;
  }

  /** What follows "idle during" in a sentence. */
  public String words() {
    return words;
  }

  /** These strike wherever a thread happens to be. */
  public boolean stopsAllThreads() {
    return this == GC || this == SAFEPOINT;
  }

  /** The thread was in a call to the GPU's runtime. */
  public boolean isInCall() {
    return this == SYNC || this == RUNTIME;
  }
}
