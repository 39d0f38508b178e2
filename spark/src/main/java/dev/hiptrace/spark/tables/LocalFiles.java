package dev.hiptrace.spark.tables;

import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceException;
import dev.hiptrace.trace.encoding.Layout;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;

/**
 * A temporary folder with a stored trace's small files, where the ordinary reader can open them.
 */
final class LocalFiles implements Closeable {
  /** The files are at fault, and not their file system, so trying again would not help. */
  static final class UnreadableException extends IOException {
    UnreadableException(String problem) {
      super(problem);
    }
  }

  private final FileSystem files;
  private final Path stored;
  private final java.nio.file.Path folder = Files.createTempDirectory("hiptrace");

  LocalFiles(FileSystem files, Path stored) throws IOException {
    this.files = files;
    this.stored = stored;
  }

  /** A file that is missing arrives empty. */
  void fetch(String name, long maxBytes) throws IOException {
    try (InputStream in = new StoredFile(files, new Path(stored, name), maxBytes)) {
      Files.copy(in, folder.resolve(name));
    }
  }

  /**
   * Call once the definitions have been fetched.
   *
   * @throws UnreadableException if the trace cannot be read at all
   */
  Trace open(byte[] status) throws IOException {
    if (Files.size(folder.resolve(Layout.DEFINITIONS_FILE)) == 0) {
      throw new UnreadableException(stored + " is part of a trace, but lacks its definitions");
    }
    Files.write(folder.resolve(Layout.STATUS_FILE), status);
    try {
      return Trace.find(folder).get(0);
    } catch (TraceException e) {
      throw new UnreadableException(
          String.valueOf(e.getMessage()).replace(folder.toString(), stored.toString()));
    }
  }

  @Override
  public void close() {
    FileUtil.fullyDelete(folder.toFile());
  }
}
