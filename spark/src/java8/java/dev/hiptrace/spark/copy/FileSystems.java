package dev.hiptrace.spark.copy;

import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;

/** How traces are kept on Hadoop's file systems. */
public final class FileSystems {
  private FileSystems() {}

  /**
   * A kill leaves a local file at odds with its checksum file, and traces have checksums anyway.
   */
  public static FileSystem withoutChecksumFiles(FileSystem files) {
    return files instanceof LocalFileSystem ? ((LocalFileSystem) files).getRaw() : files;
  }
}
