package dev.hiptrace.spark.copy;

import dev.hiptrace.trace.encoding.Excerpts;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.PartedFile;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The copy of a growing trace on a Hadoop file system. It needs neither appending nor renaming: new
 * bytes go into new {@linkplain PartedFile parts}.
 *
 * <p>The copy can be read wherever an update is cut off. Definitions arrive before the records that
 * use them, and the status, which counts both, is taken first and sent last.
 */
public final class TraceCopy {
  private static final int BUFFER_BYTES = 256 << 10;

  private final java.nio.file.Path trace;
  private final FileSystem own;
  private final FileSystem files;
  private final Path folder;
  private final GrowingFile definitions;
  private @Nullable Queue queue;
  private boolean statusIsWhole;

  public TraceCopy(java.nio.file.Path trace, Configuration hadoop, Path folder) throws IOException {
    this.trace = trace;
    // Not the shared one, which the application may close.
    own = FileSystem.newInstance(folder.toUri(), hadoop);
    files = FileSystems.withoutChecksumFiles(own);
    this.folder = files.makeQualified(folder);
    definitions = new GrowingFile(Layout.DEFINITIONS_FILE);
  }

  public Path folder() {
    return folder;
  }

  /** Sends what is new. After a failure, the next call goes on from the last whole part. */
  public void update() throws IOException {
    ByteBuffer status = readStatus();
    if (status.getLong(StatusWord.ENDED.offset()) == 0) {
      // If this update is the last, what the process went on to record is lost.
      status.putLong(StatusWord.GAP_CUT_SHORT.offset(), 1);
    }
    send(status);
  }

  /** Sends the rest, and marks the copy as finished even if the process goes on tracing. */
  public void finish() throws IOException {
    send(readStatus().putLong(StatusWord.ENDED.offset(), 1));
    files.delete(new Path(folder, Layout.SPARE_STATUS_FILE), false);
    definitions.bytes.close();
    if (queue != null) {
      queue.file.bytes.close();
    }
    own.close();
  }

  private ByteBuffer readStatus() throws IOException {
    byte[] bytes = Files.readAllBytes(trace.resolve(Layout.STATUS_FILE));
    // The copy has no rings, which a reader would otherwise miss.
    return ByteBuffer.wrap(bytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(StatusWord.CHUNKS.offset(), 0);
  }

  @SuppressWarnings("ByteBufferBackingArray") // It wraps the whole array.
  private void send(ByteBuffer status) throws IOException {
    // Listed first, since a queue is complete only once a later one exists.
    NavigableSet<Integer> later = queueNumbers().tailSet(queue == null ? 0 : queue.number, false);
    sendDefinitions();
    if (queue != null) {
      queue.sendNew();
    }
    for (int number : later) {
      Queue next = openQueue(number);
      if (next != null) {
        if (queue != null) {
          queue.file.bytes.close();
        }
        queue = next;
        next.sendNew();
      }
    }
    sendStatus(status.array());
  }

  private void sendDefinitions() throws IOException {
    definitions.sendUpTo(Files.size(trace.resolve(Layout.DEFINITIONS_FILE)));
  }

  /** Replacing a file empties it first, so at each moment one of the two is left alone. */
  private void sendStatus(byte[] status) throws IOException {
    if (statusIsWhole) {
      write(Layout.SPARE_STATUS_FILE, status);
    }
    statusIsWhole = false;
    write(Layout.STATUS_FILE, status);
    statusIsWhole = true;
  }

  private void write(String name, byte[] bytes) throws IOException {
    try (OutputStream out = files.create(new Path(folder, name), true)) {
      out.write(bytes);
    }
  }

  private NavigableSet<Integer> queueNumbers() {
    NavigableSet<Integer> numbers = new TreeSet<>();
    for (String name : namesIn(trace.toFile())) {
      Matcher queueName = Excerpts.FOLDER_NAME.matcher(name);
      if (queueName.matches()) {
        numbers.add(Integer.valueOf(queueName.group(1)));
      }
    }
    return numbers;
  }

  /** Returns null if the queue has no file yet, or none any more. */
  private @Nullable Queue openQueue(int number) throws IOException {
    File queueFolder = Layout.queueFolder(trace, number).toFile();
    for (String name : namesIn(queueFolder)) {
      if (Excerpts.FILE_NAME.matcher(name).matches()) {
        try {
          return new Queue(number, new GrowingFile(queueFolder.getName() + "/" + name));
        } catch (NoSuchFileException agedOut) {
          return null;
        }
      }
    }
    return null;
  }

  private static String[] namesIn(File folder) {
    String[] names = folder.list();
    return names == null ? new String[0] : names;
  }

  /** Its file is longer than its contents, so the excerpts tell how far it has been written. */
  private final class Queue {
    final int number;
    final GrowingFile file;
    private final Excerpts excerpts;

    Queue(int number, GrowingFile file) {
      this.number = number;
      this.file = file;
      excerpts = new Excerpts(file.bytes);
    }

    void sendNew() throws IOException {
      while (excerpts.next() != null) {}
      sendDefinitions();
      file.sendUpTo(excerpts.positionBytes());
    }
  }

  /** It is kept open, which outlasts its deletion. */
  private final class GrowingFile {
    final PartedFile bytes;
    private final String name;
    private long sentBytes;

    GrowingFile(String name) throws IOException {
      this.name = name;
      bytes = new PartedFile(trace.resolve(name));
    }

    void sendUpTo(long endBytes) throws IOException {
      if (endBytes <= sentBytes) {
        return;
      }
      byte[] buffer = new byte[BUFFER_BYTES];
      Path part = new Path(folder, PartedFile.partName(name, sentBytes));
      try (OutputStream out = files.create(part, true)) {
        for (long at = sentBytes; at < endBytes; at += buffer.length) {
          int length = (int) Math.min(buffer.length, endBytes - at);
          if (!bytes.fill(ByteBuffer.wrap(buffer, 0, length), at)) {
            throw new IOException(trace.resolve(name) + " has been cut short");
          }
          out.write(buffer, 0, length);
        }
      }
      sentBytes = endBytes;
    }
  }
}
