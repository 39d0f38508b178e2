package dev.hiptrace.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.trace.encoding.DefinitionFile;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import dev.hiptrace.trace.encoding.RecordKind;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/**
 * Writes a trace by hand, in the real format, for tests and benchmarks that need records which no
 * program makes on demand. It frames the queue itself, so that it needs neither Chronicle nor JVM
 * flags.
 *
 * <pre>{@code
 * try (TraceBuilder trace = new TraceBuilder(folder, 42)) {
 *   long launch = trace.signature("hipModuleLaunchKernel launch function:f stream:stream");
 *   long[] call = trace.fields(1000, 1200, trace.path("a.Main.main:3", "a.Model.forward:88"));
 *   trace.call(launch, call);
 * }
 * }</pre>
 */
@SuppressWarnings("ByteBufferBackingArray") // Layout.buffer allocates.
public final class TraceBuilder implements AutoCloseable {
  private static final int MAX_RECORD_BYTES = 400 + Layout.MAX_TEXT_BYTES;

  /** What one thread is filling. It takes the same chunk again when that is full. */
  private static final class Ring {
    final ByteBuffer chunk = Layout.buffer(Layout.CHUNK_BYTES - Layout.CHUNK_HEADER_BYTES);
    final int index;
    long[][] previous = new long[Layout.DELTA_SLOTS][Layout.MAX_FIELDS];
    final Map<Integer, String> contexts = new HashMap<>();
    String context = "";
    long sequence = 1;
    int copiedBytes;
    int records;

    Ring(int index) {
      this.index = index;
    }
  }

  private final Path folder;
  private final OutputStream definitions;
  private final Map<List<Object>, Long> ids = new HashMap<>();
  private final ByteBuffer status = Layout.buffer(Layout.STATUS_BYTES);
  private final ByteBuffer excerpt = Layout.buffer(Piece.MAX_BYTES);
  private final Map<Integer, Ring> rings = new TreeMap<>();
  private Ring ring = rings.computeIfAbsent(0, Ring::new);
  private FileChannel queue;
  private int queueNumber;
  private long records;
  private String context = "";

  public TraceBuilder(Path folder, long pid) throws IOException {
    this.folder = folder;
    queue = createQueue();
    definitions = Files.newOutputStream(folder.resolve(Layout.DEFINITIONS_FILE));
    status(StatusWord.MAGIC, Layout.MAGIC);
    status(StatusWord.VERSION, Layout.VERSION);
    status(StatusWord.ENDED, 1);
    properties(DefinitionKind.PROCESS, "pid", Long.toString(pid), "host", "test-host");
  }

  private FileChannel createQueue() throws IOException {
    Path queueFolder = Files.createDirectories(Layout.queueFolder(folder, ++queueNumber));
    return FileChannel.open(
        queueFolder.resolve("1.cq4"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  /** Later records go to this ring, as another thread's would. The first is 0. */
  public void ring(int index) {
    ring = rings.computeIfAbsent(index, Ring::new);
  }

  /** Hands the ring's chunk over, as if it were full. */
  public void seal() {
    copy(ring);
    ring.chunk.clear();
    ring.previous = new long[Layout.DELTA_SLOTS][Layout.MAX_FIELDS];
    ring.contexts.clear();
    ring.context = "";
    ring.sequence++;
    ring.copiedBytes = 0;
    ring.records = 0;
  }

  /** Goes on to the next queue, which repeats the open chunks. */
  public void startQueue() throws IOException {
    rings.values().forEach(this::copy);
    queue.close();
    queue = createQueue();
    long repeated = rings.values().stream().mapToLong(open -> open.records).sum();
    append(new Piece(Piece.QUEUE_HEADER, records - repeated, 0, Layout.buffer(0)));
    for (Ring open : rings.values()) {
      open.copiedBytes = 0;
      copy(open);
    }
  }

  /** Deletes a queue, as {@code maxSize} does. */
  public static void deleteQueue(Path folder, int number) {
    try {
      Files.delete(Layout.queueFolder(folder, number).resolve("1.cq4"));
      Files.delete(Layout.queueFolder(folder, number));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void status(StatusWord word, long value) {
    status.putLong(word.offset(), value);
  }

  public void properties(DefinitionKind kind, String... keysAndValues) {
    define(kind, 0, 0, String.join("\0", keysAndValues));
  }

  public long name(String text) {
    return define(DefinitionKind.NAME, 0, 0, text);
  }

  public long signature(String line) {
    return define(DefinitionKind.SIGNATURE, 0, 0, line);
  }

  /** Frames are outermost first, as {@code com.acme.Model.forward:88}. */
  public long path(String... frames) {
    long path = 0;
    for (String frame : frames) {
      int colon = frame.lastIndexOf(':');
      int dot = frame.lastIndexOf('.', colon);
      String text = frame.substring(0, dot) + "\0" + frame.substring(dot + 1, colon);
      long id = define(DefinitionKind.FRAME, Long.parseLong(frame.substring(colon + 1)), 0, text);
      path = define(DefinitionKind.PATH, path, id, "");
    }
    return path;
  }

  public long ranges(String... names) {
    long ranges = 0;
    for (String name : names) {
      ranges = define(DefinitionKind.RANGES, ranges, name(name), "");
    }
    return ranges;
  }

  /** Fields for a successful record on the thread "main"; set more by {@link Field}'s indexes. */
  public long[] fields(long beginNs, long endNs, long path) {
    long[] fields = new long[Layout.MAX_FIELDS];
    fields[Field.BEGIN_NS] = beginNs;
    fields[Field.DURATION_NS] = endNs - beginNs;
    fields[Field.PATH] = path;
    fields[Field.FLAGS] = Flag.PATH_EXACT.bit() | Flag.HAS_RESULT.bit() | Flag.HAS_ARGUMENTS.bit();
    fields[Field.THREAD_ID] = 1;
    fields[Field.THREAD_NAME] = name("main");
    return fields;
  }

  public void call(long signature, long[] fields) {
    write((int) signature + Layout.FIRST_API_KIND, fields);
  }

  public void add(RecordKind kind, long[] fields) {
    write(kind.ordinal(), fields);
  }

  /** Later records have this context, in whichever ring; with no arguments they have none. */
  public void context(String... keysAndValues) {
    context = keysAndValues.length == 0 ? "" : String.join("\0", keysAndValues) + "\0";
  }

  /** Adds a {@link ContextSpan}. */
  public void span(long[] fields) {
    fields[Field.FLAGS] |= Flag.CONTEXT_SPAN.bit();
    add(RecordKind.RANGE, fields);
  }

  public long define(DefinitionKind kind, long first, long second, String text) {
    List<Object> key = List.of(kind, first, second, text);
    if (!ids.containsKey(key)) {
      byte[] bytes = text.getBytes(UTF_8);
      ByteBuffer entry = Layout.buffer(DefinitionFile.HEADER_BYTES + bytes.length);
      entry.putInt(0).putShort((short) bytes.length).putShort((short) kind.ordinal());
      entry.putInt((int) first).putInt((int) second).put(bytes);
      entry.putInt(0, DefinitionFile.checksum(entry.array(), entry.capacity()));
      try {
        definitions.write(entry.array());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      ids.put(key, ids.size() + 1L);
    }
    return ids.get(key);
  }

  private void write(int kind, long[] fields) {
    if (ring.chunk.remaining() < MAX_RECORD_BYTES) {
      seal();
    }
    if (!context.equals(ring.context)) {
      changeContext();
    }
    long[] last = ring.previous[Layout.deltaSlot(kind)];
    long changed = 0;
    for (int i = 0; i < fields.length; i++) {
      changed |= fields[i] == last[i] ? 0 : 1L << i;
    }
    varint(2L * kind);
    varint(changed);
    for (int i = 0; i < fields.length; i++) {
      long delta = fields[i] - last[i];
      if (delta != 0) {
        varint((delta << 1) ^ (delta >> 63));
        last[i] = fields[i];
      }
    }
    ring.records++;
    records++;
  }

  private void changeContext() {
    int slot = context.isEmpty() ? 0 : 1 + Math.floorMod(context.hashCode(), Layout.CONTEXT_SLOTS);
    boolean isNew = slot != 0 && !context.equals(ring.contexts.put(slot, context));
    varint(2L * Layout.CONTEXT_KIND + (isNew ? 1 : 0));
    varint(slot);
    if (isNew) {
      byte[] text = context.getBytes(UTF_8);
      varint(text.length);
      ring.chunk.put(text);
    }
    ring.context = context;
  }

  private void varint(long value) {
    for (; value >>> 7 != 0; value >>>= 7) {
      ring.chunk.put((byte) (value | 0x80));
    }
    ring.chunk.put((byte) value);
  }

  private void copy(Ring from) {
    int length = from.chunk.position() - from.copiedBytes;
    if (length > 0) {
      append(
          new Piece(
              from.index,
              from.sequence,
              from.copiedBytes,
              from.chunk.slice(from.copiedBytes, length)));
      from.copiedBytes += length;
    }
  }

  private void append(Piece piece) {
    piece.writeTo(excerpt, new CRC32C());
    excerpt.limit((excerpt.limit() + 3) & ~3);
    try {
      queue.write(Layout.buffer(Integer.BYTES).putInt(0, excerpt.limit()));
      queue.write(excerpt);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Shows readers the records and the status so far. */
  public void publish() throws IOException {
    rings.values().forEach(this::copy);
    status(StatusWord.RECORDS_QUEUED, records);
    Files.write(folder.resolve(Layout.STATUS_FILE), status.array());
  }

  @Override
  public void close() throws IOException {
    publish();
    queue.close();
    definitions.close();
  }
}
