package dev.hiptrace.trace;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * The stored trace of each format version, which the program {@code EveryRecord} wrote, and ways to
 * damage it.
 */
public final class StoredTrace {
  public static final String QUEUE = "queue-1/20261225F.cq4";

  private StoredTrace() {}

  /** Returns the folder, whose files it replaces. */
  public static Path unpack(int version, Path folder) throws IOException {
    try (ZipInputStream zip =
        new ZipInputStream(StoredTrace.class.getResourceAsStream("version-" + version + ".zip"))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.write(file, zip.readAllBytes());
      }
    }
    return folder;
  }

  /** Cuts, flips or overwrites a file where it holds something, and says what it did. */
  public static String damage(Path file, Random random) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int[] used = IntStream.range(0, bytes.length).filter(i -> bytes[i] != 0).toArray();
    int at =
        Math.min(
            bytes.length - 1,
            used[random.nextInt(used.length)] + random.nextInt(2) * random.nextInt(8));
    int way = random.nextInt(4);
    int end = Math.min(bytes.length, at + 1 + random.nextInt(12));
    switch (way) {
      case 0 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
      case 1 -> Arrays.fill(bytes, at, end, (byte) (random.nextBoolean() ? -1 : 0));
      case 2 -> IntStream.range(at, end).forEach(i -> bytes[i] = (byte) random.nextInt());
      default -> {}
    }
    Files.write(file, way == 3 ? Arrays.copyOf(bytes, at) : bytes);
    return List.of("flipped", "filled", "scrambled", "cut").get(way)
        + " "
        + file.getFileName()
        + " at "
        + at;
  }
}
