package dev.hiptrace.replay.terminal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.UUID;

/** Writes a file whole or not at all: a failure leaves the earlier file in place. */
public final class OutputFile {
  public interface Content {
    /** The file does not exist yet, unless it is a device or a pipe. */
    void writeTo(Path file) throws Exception;
  }

  /** The JVM keeps each name that it is to delete on exit, so repeated writes share one. */
  private static final ThreadLocal<String> PARTIAL_NAME =
      ThreadLocal.withInitial(() -> ".hiptrace-" + UUID.randomUUID());

  private OutputFile() {}

  public static void write(Path target, Content content) throws Exception {
    if (Files.isDirectory(target)) {
      throw new Failure(Failure.BAD_USAGE, target + " is a folder; give --output a file's name");
    }
    try {
      if (!isReplaceable(target)) {
        content.writeTo(target);
        return;
      }
      Path file = Files.exists(target) ? target.toRealPath() : target.toAbsolutePath();
      Path folder = Files.createDirectories(requireNonNull(file.getParent()));
      Path partial = folder.resolve(PARTIAL_NAME.get());
      partial.toFile().deleteOnExit();
      try {
        content.writeTo(partial);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException | UncheckedIOException | SQLException e) {
      throw cannotWrite(target, e);
    }
  }

  /** A link such as {@code /dev/stdout} stands for an open file, and not for that file's name. */
  private static boolean isReplaceable(Path target) {
    Path path = target.toAbsolutePath().normalize();
    return Files.isSymbolicLink(path)
        ? Files.isRegularFile(path) && !path.startsWith("/dev") && !path.startsWith("/proc")
        : Files.isRegularFile(path) || !Files.exists(path);
  }

  public static Failure cannotWrite(Path target, Exception e) {
    Exception reason = e instanceof SQLException ? e : Failure.of(e);
    String cause = e instanceof AccessDeniedException ? "permission denied" : reason.getMessage();
    return new Failure(Failure.OTHER, "cannot write " + target + ": " + cause);
  }
}
