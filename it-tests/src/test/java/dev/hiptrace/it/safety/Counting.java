package dev.hiptrace.it.safety;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;

/**
 * Calls HIP from two threads for ever, and counts the calls that have returned in a mapped file.
 */
final class Counting {
  static final int THREADS = 2;

  private Counting() {}

  public static void main(String[] arguments) throws Exception {
    MemorySegment counts;
    try (RandomAccessFile file = new RandomAccessFile("counts", "rw")) {
      counts =
          file.getChannel()
              .map(FileChannel.MapMode.READ_WRITE, 0, THREADS * Long.BYTES, Arena.global());
    }
    Hip.call("hipInit", 0);
    if (arguments[0].equals("warm")) {
      Hiptrace.flush();
    }
    for (int i = 0; i < THREADS; i++) {
      long offset = (long) i * Long.BYTES;
      Thread.ofPlatform().name("worker-" + i).start(() -> work(counts, offset));
    }
    System.out.println("calling");
  }

  private static void work(MemorySegment counts, long offset) {
    for (long serial = 0; ; serial++) {
      Census.call(serial);
      JAVA_LONG.varHandle().setVolatile(counts, offset, serial + 1);
    }
  }
}
