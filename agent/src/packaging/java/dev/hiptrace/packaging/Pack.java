package dev.hiptrace.packaging;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;

/**
 * Many classes in one entry of the jar, since every JVM reads the whole list of entries as it
 * starts. Each class is its size and then its deflated bytes. {@code AgentLoader} reads them.
 */
final class Pack {
  final byte[] classes;

  /** As a properties file. */
  final byte[] offsets;

  Pack(Map<String, byte[]> files) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    StringBuilder lines = new StringBuilder();
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      lines.append(file.getKey()).append('=').append(packed.size()).append('\n');
      new DataOutputStream(packed).writeInt(file.getValue().length);
      try (DeflaterOutputStream out = new DeflaterOutputStream(packed)) {
        out.write(file.getValue());
      }
    }
    classes = packed.toByteArray();
    offsets = lines.toString().getBytes(ISO_8859_1);
  }
}
