package dev.hiptrace.spark.tables;

import dev.hiptrace.replay.schema.Schema;
import dev.hiptrace.replay.schema.Table;
import dev.hiptrace.replay.schema.TableScan;
import dev.hiptrace.spark.copy.FileSystems;
import dev.hiptrace.trace.Feed;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.encoding.Excerpts;
import dev.hiptrace.trace.encoding.Layout;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Turns a split's queues into rows, an excerpt at a time. */
final class SplitPass implements Closeable {
  private static final long MAX_RINGS_BYTES = (long) Layout.MAX_CHUNKS * Layout.CHUNK_BYTES;

  private final Split.Queues split;
  private final Path folder;
  private final FileSystem files;
  private final LocalFiles local;
  private final TableScan scan;
  private final Feed feed;
  private final RepeatedChunks repeated = new RepeatedChunks();
  private final Iterator<StoredTrace.Queue> queues;
  private @Nullable StoredFile file;
  private @Nullable Excerpts excerpts;

  SplitPass(
      Split.Queues split,
      Table table,
      List<String> columns,
      Configuration hadoop,
      Consumer<@Nullable Object[]> rows)
      throws IOException {
    this.split = split;
    queues = split.queues().iterator();
    folder = new Path(split.folder());
    files = FileSystems.withoutChecksumFiles(folder.getFileSystem(hadoop));
    local = new LocalFiles(files, folder);
    try {
      local.fetch(Layout.DEFINITIONS_FILE, Long.MAX_VALUE);
      Trace trace = local.open(split.status());
      TableScan.Input input =
          new TableScan.Input(trace, split.process(), split.shiftNs(), Demangler::demangle);
      boolean isCaveat = table.equals(Schema.CAVEATS) && !columns.isEmpty();
      scan = new TableScan(input, table, columns, isCaveat ? naming(trace, rows) : rows);
      feed = new Feed(trace, scan);
    } catch (IOException | RuntimeException e) {
      local.close();
      throw e;
    }
  }

  /** A caveat has no column for its process. */
  private static Consumer<@Nullable Object[]> naming(
      Trace trace, Consumer<@Nullable Object[]> rows) {
    String label = trace.pid() + "@" + trace.process().getOrDefault("host", "unknown");
    return caveat -> rows.accept(new Object[] {"Process " + label + ": " + caveat[0]});
  }

  /** Delivers some rows, or none. Returns false if they were the last. */
  boolean step() throws IOException {
    ByteBuffer excerpt = excerpts == null ? null : excerpts.next();
    if (excerpt != null) {
      if (!repeated.include(excerpt)) {
        feed.add(excerpt);
      }
    } else if (queues.hasNext()) {
      startQueue(queues.next());
    } else {
      if (split.hasEnd()) {
        local.fetch(Layout.RINGS_FILE, MAX_RINGS_BYTES);
        feed.finish();
      }
      scan.finish();
      return false;
    }
    return true;
  }

  private void startQueue(StoredTrace.Queue queue) throws IOException {
    if (file == null) {
      findRepeatedChunks();
    } else {
      file.close();
    }
    file = open(queue);
    excerpts = new Excerpts(file);
    feed.startQueue();
  }

  private void findRepeatedChunks() throws IOException {
    for (StoredTrace.Queue following : split.following()) {
      try (StoredFile later = open(following)) {
        if (repeated.readBeginningOf(new Excerpts(later))) {
          return;
        }
      }
    }
  }

  private StoredFile open(StoredTrace.Queue queue) {
    return new StoredFile(files, new Path(folder, queue.file()), queue.sizeBytes());
  }

  @Override
  public void close() throws IOException {
    local.close();
    if (file != null) {
      file.close();
    }
  }
}
