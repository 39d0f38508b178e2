package dev.hiptrace.trace.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.trace.Frame;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the {@code definitions} file, also as it grows. An entry's id is its position, from 1.
 *
 * <pre>
 *   0  u32  FNV-1a of all that follows
 *   4  u16  the text's length
 *   6  u16  the kind
 *   8  u32  first number
 *  12  u32  second number
 *  16       the text, in UTF-8
 * </pre>
 */
public final class DefinitionFile {
  public static final int HEADER_BYTES = 16;
  private static final List<DefinitionKind> KINDS = List.of(DefinitionKind.values());

  /** One entry; its kind is null if a later release added it. */
  public record Entry(@Nullable DefinitionKind kind, int first, int second, String text) {
    public Frame asFrame() {
      int split = text.indexOf('\0');
      return new Frame(text.substring(0, Math.max(split, 0)), text.substring(split + 1), first);
    }
  }

  private final Path file;
  private long positionBytes;
  private boolean damaged;

  public DefinitionFile(Path traceFolder) {
    file = traceFolder.resolve(Layout.DEFINITIONS_FILE);
  }

  /** Delivers the entries that no earlier call has, up to the end or the first damaged one. */
  public void readNew(Consumer<Entry> consumer) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      in.skipNBytes(positionBytes);
      byte[] bytes = new byte[HEADER_BYTES + Character.MAX_VALUE];
      ByteBuffer entry = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
      while (!damaged && in.readNBytes(bytes, 0, HEADER_BYTES) == HEADER_BYTES) {
        int length = entry.getChar(4);
        if (in.readNBytes(bytes, HEADER_BYTES, length) < length) {
          return;
        }
        damaged = entry.getInt(0) != checksum(bytes, HEADER_BYTES + length);
        if (!damaged) {
          positionBytes += HEADER_BYTES + length;
          int kind = entry.getChar(6);
          consumer.accept(
              new Entry(
                  kind < KINDS.size() ? KINDS.get(kind) : null,
                  entry.getInt(8),
                  entry.getInt(12),
                  new String(bytes, HEADER_BYTES, length, UTF_8)));
        }
      }
    }
  }

  /** Whether reading stopped short of the file's end. */
  public boolean hasUnreadBytes() throws IOException {
    return positionBytes < Files.size(file);
  }

  public static int checksum(byte[] entry, int endBytes) {
    int hash = 0x811c9dc5;
    for (int i = Integer.BYTES; i < endBytes; i++) {
      hash = (hash ^ (entry[i] & 0xff)) * 0x01000193;
    }
    return hash;
  }
}
