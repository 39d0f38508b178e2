package dev.hiptrace.replay.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Descriptors.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Perfetto's own schema for track events. Perfetto publishes no Java artifact, but Chromium has its
 * trace processor built in, and with it a {@code FileDescriptorSet}.
 */
final class PerfettoSchema {
  private static final String FOLDER = "protos/perfetto/trace/track_event/";
  private static final byte FIRST_FIELD_TAG = 0x0a;

  private final String program;

  PerfettoSchema(Path chromium) throws IOException {
    program = Files.readString(chromium, ISO_8859_1);
  }

  Descriptors.Descriptor trackEvent() throws Exception {
    return file(FOLDER + "track_event.proto").findMessageTypeByName("TrackEvent");
  }

  private final Map<String, FileDescriptor> built = new HashMap<>();

  private FileDescriptor file(String name) throws Exception {
    if (!built.containsKey(name)) {
      FileDescriptorProto proto = find(name);
      List<FileDescriptor> imports = new ArrayList<>();
      for (String imported : proto.getDependencyList()) {
        imports.add(file(imported));
      }
      built.put(name, FileDescriptor.buildFrom(proto, imports.toArray(FileDescriptor[]::new)));
    }
    return built.get(name);
  }

  /** In the set, a file is a tag and a length, and begins with a tag, a length and its name. */
  private FileDescriptorProto find(String name) throws IOException {
    int begin = program.indexOf("" + (char) FIRST_FIELD_TAG + (char) name.length() + name);
    assertThat(begin).as("where Chromium holds " + name).isPositive();
    int lengthAt = begin - 1;
    while (program.charAt(lengthAt - 1) >= 0x80) {
      lengthAt--;
    }
    int length = CodedInputStream.newInstance(bytes(lengthAt, begin)).readRawVarint32();
    return FileDescriptorProto.parseFrom(bytes(begin, begin + length));
  }

  private byte[] bytes(int from, int to) {
    return program.substring(from, to).getBytes(ISO_8859_1);
  }
}
