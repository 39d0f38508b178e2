package dev.hiptrace.it.findings;

import dev.hiptrace.it.programs.Hip;

/** What the programs in {@link Faults} work with. They leave nothing behind unless they mean to. */
final class Workbench implements AutoCloseable {
  static final long MIB = 1 << 20;
  private static final int BLOCKS = 1000;

  final long empty = Hip.kernel("EmptyKernel");
  final long buffer = Hip.create("hipMalloc", MIB);
  final long pinned = Hip.create("hipHostMalloc", MIB, 0);
  private final long sleep = Hip.kernel("sleepMicroseconds");

  /** Keeps the whole GPU busy for this long. */
  void work(long microseconds) {
    Hip.launch(sleep, BLOCKS, 0, Hip.parameter(microseconds));
  }

  @Override
  public void close() {
    Hip.call("hipDeviceSynchronize");
    Hip.call("hipFree", buffer);
    Hip.call("hipHostFree", pinned);
  }
}
