package dev.hiptrace.instrumentation;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** {@code InputStream.readAllBytes}, which JDK 8 lacks. */
public final class Streams {
  private Streams() {}

  public static byte[] readAll(InputStream in) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream(in.available());
    byte[] block = new byte[8192];
    for (int count = in.read(block); count >= 0; count = in.read(block)) {
      all.write(block, 0, count);
    }
    return all.toByteArray();
  }
}
