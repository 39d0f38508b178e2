package dev.hiptrace.replay.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds a folder into which a native library can be unpacked, in the order that the agent tries.
 */
public final class CodeFolder {
  private CodeFolder() {}

  /** Empty if every candidate is read-only or mounted {@code noexec}. */
  public static Optional<Path> find() {
    return Stream.of(System.getProperty("java.io.tmpdir"), "/dev/shm", "")
        .map(name -> Path.of(name).toAbsolutePath())
        .filter(CodeFolder::allowsCode)
        .findFirst();
  }

  private static boolean allowsCode(Path folder) {
    try {
      Path file = Files.createTempFile(folder, "hiptrace-", "");
      try {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
        return Files.isExecutable(file);
      } finally {
        Files.delete(file);
      }
    } catch (IOException notWritable) {
      return false;
    }
  }
}
