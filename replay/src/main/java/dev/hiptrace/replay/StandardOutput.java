package dev.hiptrace.replay;

import dev.hiptrace.replay.terminal.Failure;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Standard output that ends the command when a write fails, where a PrintWriter would carry on. */
final class StandardOutput extends OutputStream {
  private static final int FILE_TYPE = 0170000;
  private static final Set<Integer> PIPE_AND_SOCKET = Set.of(0010000, 0140000);

  private final OutputStream out = new FileOutputStream(FileDescriptor.out);
  private boolean failed;

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (failed) {
      return;
    }
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      failed = true;
      // The message for a closed pipe depends on the locale; the file's type does not.
      int mode = (Integer) Files.getAttribute(Path.of("/proc/self/fd/1"), "unix:mode");
      int exitCode = PIPE_AND_SOCKET.contains(mode & FILE_TYPE) ? 0 : Failure.OTHER;
      throw new Failure(exitCode, "cannot write to standard output: " + e.getMessage());
    }
  }
}
