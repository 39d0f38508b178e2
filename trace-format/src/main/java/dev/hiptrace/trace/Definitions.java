package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.DefinitionFile;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Signature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names, paths and signatures that a trace's records refer to by id. */
final class Definitions {
  private record Ranges(List<String> names) {}

  private static final Object UNUSABLE = new Object();
  private static final int MAX_RANGE_DEPTH = 256;

  private final DefinitionFile file;
  private final long version;
  private final List<Object> byId = new ArrayList<>(List.of(UNUSABLE));

  /** Analyses ask for each record's path several times; here that takes no type check. */
  private @Nullable JavaPath[] paths = new JavaPath[0];

  final Map<String, String> process = new LinkedHashMap<>();
  final List<Map<String, String>> runtimes = new ArrayList<>();
  final List<Map<String, String>> devices = new ArrayList<>();
  final List<String> notices = new ArrayList<>();

  Definitions(Path folder, long version) {
    this.version = version;
    file = new DefinitionFile(folder);
  }

  void readNew() throws IOException {
    file.readNew(entry -> add(resolve(entry)));
  }

  private void add(Object definition) {
    if (definition instanceof JavaPath path) {
      paths = byId.size() < paths.length ? paths : Arrays.copyOf(paths, 2 * byId.size());
      paths[byId.size()] = path;
    }
    byId.add(definition);
  }

  int count() {
    return byId.size() - 1;
  }

  boolean hasUnreadBytes() throws IOException {
    return file.hasUnreadBytes();
  }

  @Nullable String text(long id) {
    return get(id) instanceof String text ? text : null;
  }

  @Nullable JavaPath path(long id) {
    return id > 0 && id < paths.length ? paths[(int) id] : null;
  }

  @Nullable Signature signature(long id) {
    return get(id) instanceof Signature signature ? signature : null;
  }

  List<String> ranges(long id) {
    return get(id) instanceof Ranges ranges ? ranges.names() : List.of();
  }

  private Object get(long id) {
    return id > 0 && id < byId.size() ? byId.get((int) id) : UNUSABLE;
  }

  private Object resolve(DefinitionFile.Entry entry) {
    DefinitionKind kind = entry.kind();
    if (kind == null) {
      return UNUSABLE;
    }
    return switch (kind) {
      case NAME, LABEL -> entry.text();
      case FRAME -> Frame.of(entry.asFrame());
      case PATH -> extendPath(path(entry.first()), get(entry.second()));
      case RANGES -> extendRanges(ranges(entry.first()), text(entry.second()));
      case SIGNATURE -> parseSignature(entry.text());
      case PROCESS -> {
        process.putAll(properties(entry.text()));
        yield UNUSABLE;
      }
      case RUNTIME -> collect(runtimes, properties(entry.text()));
      case DEVICE -> collect(devices, properties(entry.text()));
      case NOTICE -> collect(notices, entry.text());
    };
  }

  private static <T> Object collect(List<T> list, T value) {
    list.add(value);
    return UNUSABLE;
  }

  private static Object extendPath(@Nullable JavaPath parent, Object innermost) {
    boolean fits = parent == null || parent.depth() < Layout.MAX_PATH_FRAMES;
    return fits && innermost instanceof Frame frame ? new JavaPath(parent, frame) : UNUSABLE;
  }

  private static Object extendRanges(List<String> outer, @Nullable String name) {
    if (outer.size() >= MAX_RANGE_DEPTH) {
      return UNUSABLE;
    }
    return new Ranges(Stream.concat(outer.stream(), Stream.of(name == null ? "" : name)).toList());
  }

  private Signature parseSignature(String line) {
    return version == 1 ? Signature.parseVersion1(line) : Signature.parse(line);
  }

  private static Map<String, String> properties(String text) {
    Map<String, String> properties = new LinkedHashMap<>();
    String[] parts = text.split("\0", -1);
    for (int i = 0; i + 1 < parts.length; i += 2) {
      properties.put(parts[i], parts[i + 1]);
    }
    return Collections.unmodifiableMap(properties);
  }
}
