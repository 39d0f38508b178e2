package dev.hiptrace.agent.learning;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.trace.encoding.DefinitionFile;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.StoredFrame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The paths that the probe has defined, read back from the trace. */
final class PathTable {
  private final DefinitionFile file;
  private final Map<Integer, StoredFrame> frames = new HashMap<>();

  /** Two numbers for each id: the outer path and the innermost frame. */
  private int[] links = new int[1024];

  private int lastId;

  PathTable(Path folder) {
    file = new DefinitionFile(folder);
  }

  void readNew() throws IOException {
    file.readNew(this::add);
  }

  private void add(DefinitionFile.Entry entry) {
    int id = ++lastId;
    if (2 * id >= links.length) {
      links = Arrays.copyOf(links, 2 * links.length);
    }
    if (entry.kind() == DefinitionKind.FRAME) {
      frames.put(id, entry.asFrame());
    } else if (entry.kind() == DefinitionKind.PATH) {
      links[2 * id] = entry.first();
      links[2 * id + 1] = entry.second();
    }
  }

  /** Outermost first. */
  List<StoredFrame> frames(int pathId) {
    List<StoredFrame> path = new ArrayList<>();
    for (int id = pathId; id != 0 && id <= lastId; id = links[2 * id]) {
      path.add(requireNonNull(frames.get(links[2 * id + 1])));
    }
    Collections.reverse(path);
    return path;
  }
}
