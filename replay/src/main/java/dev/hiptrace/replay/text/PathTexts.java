package dev.hiptrace.replay.text;

import dev.hiptrace.trace.JavaPath;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Remembers how recent paths were spelt; all of them could fill the heap. */
public final class PathTexts<T> {
  private static final int MAX_PATHS = 4096;

  private final Function<JavaPath, T> spelling;
  private final Map<JavaPath, T> recent = new HashMap<>();

  public PathTexts(Function<JavaPath, T> spelling) {
    this.spelling = spelling;
  }

  public T of(JavaPath path) {
    if (recent.size() > MAX_PATHS) {
      recent.clear();
    }
    return recent.computeIfAbsent(path, spelling);
  }
}
