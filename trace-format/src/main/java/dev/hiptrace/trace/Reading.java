package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.ChunkWord;
import dev.hiptrace.trace.encoding.DeviceEvent;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import dev.hiptrace.trace.encoding.RecordKind;
import dev.hiptrace.trace.encoding.Signature;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** One pass over a trace: its queues in order, then what a dead process left in its rings. */
final class Reading implements Closeable {
  private static final List<RecordKind> KINDS = List.of(RecordKind.values());

  private final Path folder;
  private final Definitions definitions;

  /** Whether each record gets fields of its own, or borrows the decoder's. */
  private final boolean keepable;

  private final Consumer<? super TraceRecord> listener;
  private final Map<Integer, ChunkDecoder> decoders = new HashMap<>();
  private final Contexts contexts = new Contexts();
  private final AgedOut agedOut = new AgedOut();
  private final CRC32C crc32c = new CRC32C();
  private @Nullable QueueFile queue;
  private int queueNumber;
  private boolean followsDeleted;
  private boolean refreshDefinitions;
  private long recordsSeen;
  private long recordsUnusable;
  private boolean damaged;
  private long latestNs;

  Reading(
      Path folder,
      Definitions definitions,
      boolean keepable,
      Consumer<? super TraceRecord> listener) {
    this.folder = folder;
    this.keepable = keepable;
    this.definitions = definitions;
    this.listener = listener;
  }

  /** Delivers what has been committed to queues since the last call. */
  void readQueues(QueueSeries queues, Status status) throws IOException {
    definitions.readNew();
    refreshDefinitions = status.state() == Trace.State.RUNNING;
    int newest = queues.newestNumber();
    read(queue);
    while (queueNumber < newest) {
      QueueFile next = queues.openAfter(queueNumber);
      if (next == null) {
        return;
      }
      try (QueueFile last = queue) {
        queue = next;
        // A queue is complete once a later one exists.
        read(last);
      }
      startQueue(followsDeleted(next.number, status));
      queueNumber = next.number;
      read(next);
    }
  }

  void startQueue(boolean afterDeleted) {
    agedOut.endQueue();
    followsDeleted = afterDeleted;
  }

  /** The agent deletes its oldest queues first. Any other gap comes from a faulty copy. */
  private boolean followsDeleted(int number, Status status) throws IOException {
    boolean lacksOnlyItsFile =
        status.state() == Trace.State.FINISHED
            && queueNumber == 0
            && Files.isDirectory(Layout.queueFolder(folder, number - 1));
    return !lacksOnlyItsFile
        && (queueNumber == 0
            || (number > queueNumber + 1
                && !QueueFile.isIn(Layout.queueFolder(folder, queueNumber))));
  }

  /** Ends the pass, given a status that was read before the queues last were. */
  void finish(Status status) throws IOException {
    agedOut.endQueue();
    long missing =
        Math.max(0, status.get(StatusWord.RECORDS_QUEUED) - recordsSeen - agedOut.records());
    if (status.state() != Trace.State.RUNNING) {
      readRings();
      damaged |= isCut(status);
    }
    long windowBeginNs = status.get(StatusWord.WINDOW_BEGIN_NS);
    if (windowBeginNs != 0) {
      long[] fields = new long[Layout.MAX_FIELDS];
      long endNs = Math.max(latestNs, status.get(StatusWord.LAST_SEEN_NS));
      fields[Field.BEGIN_NS] = windowBeginNs;
      fields[Field.DURATION_NS] = Math.max(0, endNs - windowBeginNs);
      listener.accept(new Window(fields, definitions));
    }
    definitions.notices.forEach(text -> listener.accept(new Notice(text)));
    reportLosses(status, missing, listener);
  }

  /** How many records were not found is known only at the end. */
  void reportLosses(Status status, long notFound, Consumer<? super TraceRecord> to) {
    status.report(to);
    if (agedOut.records() > 0) {
      to.accept(agedOut.asRecord());
    }
    long missing = notFound + recordsUnusable;
    if (missing > 0 || damaged) {
      to.accept(new Lost(Lost.Cause.DAMAGED, TimedRecord.when(missing > 0, missing)));
    }
  }

  /** Half a definition is normal after a kill, and so are no rings after an orderly end. */
  private boolean isCut(Status status) throws IOException {
    Path rings = folder.resolve(Layout.RINGS_FILE);
    long chunks = Files.isRegularFile(rings) ? Files.size(rings) / Layout.CHUNK_BYTES : 0;
    return definitions.count() < status.get(StatusWord.DEFINITIONS)
        || (status.state() == Trace.State.DIED
            ? chunks < status.get(StatusWord.CHUNKS)
            : definitions.hasUnreadBytes());
  }

  private void read(@Nullable QueueFile file) throws IOException {
    if (file == null) {
      return;
    }
    for (ByteBuffer excerpt = file.next(); excerpt != null; excerpt = file.next()) {
      readExcerpt(excerpt);
    }
  }

  void readExcerpt(ByteBuffer excerpt) throws IOException {
    Piece piece = Piece.readFrom(excerpt, crc32c);
    if (piece == null) {
      damaged = true;
    } else if (piece.chunk() != Piece.QUEUE_HEADER) {
      if (refreshDefinitions) {
        definitions.readNew();
      }
      decode(piece);
    } else if (followsDeleted && !damaged) {
      agedOut.gap(piece.sequence(), recordsSeen);
    }
  }

  private void readRings() throws IOException {
    Path file = folder.resolve(Layout.RINGS_FILE);
    if (!Files.isRegularFile(file)) {
      return;
    }
    try (FileChannel rings = FileChannel.open(file)) {
      ByteBuffer chunk = Layout.buffer(Layout.CHUNK_BYTES);
      NavigableMap<Long, Integer> bySequence = new TreeMap<>();
      long count =
          Math.min((rings.size() + Layout.CHUNK_BYTES - 1) / Layout.CHUNK_BYTES, Layout.MAX_CHUNKS);
      for (int index = 0; index < count; index++) {
        rings.read(
            chunk.clear().limit(Layout.CHUNK_HEADER_BYTES), (long) index * Layout.CHUNK_BYTES);
        if (!chunk.hasRemaining() && word(chunk, ChunkWord.SEQUENCE) > 0) {
          bySequence.put(word(chunk, ChunkWord.SEQUENCE), index);
        }
      }
      for (int index : bySequence.values()) {
        rings.read(chunk.clear(), (long) index * Layout.CHUNK_BYTES);
        readChunk(index, chunk);
      }
    }
  }

  private void readChunk(int index, ByteBuffer chunk) {
    int written = (int) word(chunk, ChunkWord.PROGRESS);
    int length = Math.max(0, Math.min(written, chunk.position() - Layout.CHUNK_HEADER_BYTES));
    damaged |= length != written;
    ByteBuffer records = chunk.slice(Layout.CHUNK_HEADER_BYTES, length);
    decode(new Piece(index, word(chunk, ChunkWord.SEQUENCE), 0, records));

    Signature inFlight = definitions.signature(word(chunk, ChunkWord.CALL_SIGNATURE));
    if (inFlight != null) {
      long[] fields = new long[Layout.MAX_FIELDS];
      fields[Field.BEGIN_NS] = word(chunk, ChunkWord.CALL_BEGIN_NS);
      fields[Field.PATH] = word(chunk, ChunkWord.CALL_PATH);
      fields[Field.THREAD_ID] = word(chunk, ChunkWord.CALL_THREAD_ID);
      fields[Field.THREAD_NAME] = word(chunk, ChunkWord.CALL_THREAD_NAME);
      listener.accept(new UnfinishedCall(inFlight.name(), fields, definitions));
    }
  }

  private static long word(ByteBuffer chunk, ChunkWord word) {
    return chunk.getLong(word.offset());
  }

  private void decode(Piece piece) {
    if (piece.chunk() < 0 || piece.chunk() >= Layout.MAX_CHUNKS) {
      damaged = true;
      return;
    }
    ChunkDecoder decoder =
        decoders.computeIfAbsent(piece.chunk(), chunk -> new ChunkDecoder(contexts));
    int repeatedRecords = decoder.repeatedIn(piece);
    damaged |= !decoder.decode(piece, this::deliver);
    agedOut.note(piece, repeatedRecords, latestNs);
  }

  private void deliver(
      int kind, long[] fields, @Nullable String text, Map<String, String> context) {
    recordsSeen++;
    TimedRecord record = toRecord(kind, keepable ? fields.clone() : fields, text);
    if (record == null) {
      recordsUnusable++;
    } else {
      record.context = context;
      latestNs = Math.max(latestNs, record.endNs());
      listener.accept(record);
    }
  }

  private @Nullable TimedRecord toRecord(int kind, long[] fields, @Nullable String text) {
    if (kind >= KINDS.size()) {
      Signature signature = definitions.signature(kind - Layout.FIRST_API_KIND);
      return signature == null ? null : new ApiCall(signature, fields, definitions);
    }
    return switch (KINDS.get(kind)) {
      case OP -> isIn(GpuOp.KINDS, fields[Field.OP_KIND]) ? new GpuOp(fields, definitions) : null;
      case RANGE ->
          (fields[Field.FLAGS] & Flag.CONTEXT_SPAN.bit()) == 0
              ? new TimedRange(fields, definitions, text)
              : new ContextSpan(fields, definitions);
      case MARK -> new Mark(fields, definitions, text);
      case JVM_PAUSE ->
          isIn(JvmPause.CAUSES, fields[Field.PAUSE_CAUSE])
              ? new JvmPause(fields, definitions)
              : null;
      case WINDOW -> new Window(fields, definitions);
      case PC_SAMPLE -> new PcSample(fields, definitions);
      case HOST_SAMPLE ->
          isIn(HostSample.STATES, fields[Field.HOST_STATE])
              ? new HostSample(fields, definitions)
              : null;
      case DEVICE_EVENT -> toDeviceEvent(fields);
    };
  }

  private @Nullable TimedRecord toDeviceEvent(long[] fields) {
    if (fields[Field.EVENT_KIND] == DeviceEvent.COUNTERS.ordinal()) {
      return new CounterSample(fields, definitions);
    }
    boolean isMigration =
        fields[Field.EVENT_KIND] == DeviceEvent.MIGRATION.ordinal()
            && isIn(Migration.KINDS, fields[Field.MIGRATION_KIND]);
    return isMigration ? new Migration(fields, definitions) : null;
  }

  private static boolean isIn(List<?> constants, long ordinal) {
    return ordinal >= 0 && ordinal < constants.size();
  }

  @Override
  public void close() throws IOException {
    if (queue != null) {
      queue.close();
    }
  }
}
