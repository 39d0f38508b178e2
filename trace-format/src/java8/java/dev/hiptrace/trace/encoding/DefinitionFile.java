package dev.hiptrace.trace.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Path;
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

  private static final int CHECKSUM_OFFSET = 0;
  private static final int LENGTH_OFFSET = 4;
  private static final int KIND_OFFSET = 6;
  private static final int FIRST_OFFSET = 8;
  private static final int SECOND_OFFSET = 12;
  private static final DefinitionKind[] KINDS = DefinitionKind.values();

  /** One entry. {@link DefinitionKind} says what its numbers and text mean. */
  public static final class Entry {
    private final @Nullable DefinitionKind kind;
    private final int first;
    private final int second;
    private final String text;

    private Entry(ByteBuffer header, String text) {
      int code = header.getChar(KIND_OFFSET);
      kind = code < KINDS.length ? KINDS[code] : null;
      first = header.getInt(FIRST_OFFSET);
      second = header.getInt(SECOND_OFFSET);
      this.text = text;
    }

    /** Null if a later release added it. */
    public @Nullable DefinitionKind kind() {
      return kind;
    }

    public int first() {
      return first;
    }

    public int second() {
      return second;
    }

    public String text() {
      return text;
    }

    public StoredFrame asFrame() {
      int split = text.indexOf('\0');
      return new StoredFrame(
          text.substring(0, Math.max(split, 0)), text.substring(split + 1), first);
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
    try (PartedFile channel = new PartedFile(file)) {
      InputStream in =
          new BufferedInputStream(Channels.newInputStream(channel.position(positionBytes)));
      byte[] bytes = new byte[HEADER_BYTES + Character.MAX_VALUE];
      ByteBuffer entry = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
      while (!damaged && fill(in, bytes, 0, HEADER_BYTES)) {
        int length = entry.getChar(LENGTH_OFFSET);
        if (!fill(in, bytes, HEADER_BYTES, length)) {
          return;
        }
        damaged = entry.getInt(CHECKSUM_OFFSET) != checksum(bytes, HEADER_BYTES + length);
        if (!damaged) {
          positionBytes += HEADER_BYTES + length;
          consumer.accept(new Entry(entry, new String(bytes, HEADER_BYTES, length, UTF_8)));
        }
      }
    }
  }

  /** Returns false if the file ends first. */
  private static boolean fill(InputStream in, byte[] bytes, int offset, int length)
      throws IOException {
    for (int filled = 0; filled < length; ) {
      int count = in.read(bytes, offset + filled, length - filled);
      if (count < 0) {
        return false;
      }
      filled += count;
    }
    return true;
  }

  /** Whether reading stopped short of the file's end. */
  public boolean hasUnreadBytes() throws IOException {
    try (PartedFile bytes = new PartedFile(file)) {
      return bytes.fill(ByteBuffer.allocate(1), positionBytes);
    }
  }

  public static int checksum(byte[] entry, int endBytes) {
    int hash = 0x811c9dc5;
    for (int i = LENGTH_OFFSET; i < endBytes; i++) {
      hash = (hash ^ (entry[i] & 0xff)) * 0x01000193;
    }
    return hash;
  }
}
