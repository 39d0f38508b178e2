package dev.hiptrace.it.portable;

/** A library whose worker launches one kernel for each request, in a range named "operator". */
final class Engine {
  private Engine() {}

  /** The worker starts once that many threads have called, and they all wait for it. */
  static native void run(int blocks, int threads);

  /** Waits without blocking. */
  static native void spin(int blocks);

  /** Returns at once. The worker waits for the file "go", and deletes it when it has launched. */
  static native void submit(int blocks);

  /** Never returns, and is in another library. */
  static native void waitElsewhere();
}
