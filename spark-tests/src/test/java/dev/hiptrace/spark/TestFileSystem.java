package dev.hiptrace.spark;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** Local files under the scheme {@code test}, which cannot append or rename, and can break off. */
public final class TestFileSystem extends RawLocalFileSystem {
  /** The bytes that may still be written. Writing more fails, and leaves what fitted. */
  static long allowedBytes = Long.MAX_VALUE;

  static Configuration configuration() {
    Configuration hadoop = new Configuration(false);
    hadoop.set("fs.test.impl", TestFileSystem.class.getName());
    return hadoop;
  }

  static Path at(java.nio.file.Path folder) {
    return new Path("test", null, folder.toString());
  }

  @Override
  public URI getUri() {
    return URI.create("test:///");
  }

  /** Hadoop would start chmod for each file. */
  @Override
  public void setPermission(Path path, FsPermission permission) {}

  @Override
  public boolean rename(Path from, Path to) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferBytes, Progressable progress) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FSDataOutputStream create(
      Path path, boolean overwrite, int buffer, short copies, long block, Progressable progress)
      throws IOException {
    OutputStream file = super.create(path, overwrite, buffer, copies, block, progress);
    return new FSDataOutputStream(
        new FilterOutputStream(file) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            int fitting = (int) Math.min(length, allowedBytes);
            out.write(bytes, offset, fitting);
            allowedBytes -= fitting;
            if (fitting < length) {
              throw new IOException("the file system is down");
            }
          }
        },
        null);
  }
}
