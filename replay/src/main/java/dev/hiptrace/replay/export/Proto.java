package dev.hiptrace.replay.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A protobuf message, written field by field. */
final class Proto {
  private interface FieldWriter {
    void write() throws IOException;
  }

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(32);
  private final CodedOutputStream out = CodedOutputStream.newInstance(bytes, 32);

  Proto varint(int field, long value) {
    return add(() -> out.writeUInt64(field, value));
  }

  Proto fixed64(int field, long value) {
    return add(() -> out.writeFixed64(field, value));
  }

  Proto real(int field, double value) {
    return add(() -> out.writeDouble(field, value));
  }

  Proto string(int field, String value) {
    return add(() -> out.writeByteArray(field, value.getBytes(UTF_8)));
  }

  Proto message(int field, Proto value) {
    return add(() -> out.writeByteArray(field, value.toBytes()));
  }

  byte[] toBytes() throws IOException {
    out.flush();
    return bytes.toByteArray();
  }

  private Proto add(FieldWriter field) {
    try {
      field.write();
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
