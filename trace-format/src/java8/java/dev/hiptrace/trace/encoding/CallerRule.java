package dev.hiptrace.trace.encoding;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The rule that {@code Callers} describes. The agent gives ranges by it, so that they are around
 * the callers that a reader will name. Paths have their outermost frame first.
 */
public final class CallerRule {
  private static final List<String> JDK = Arrays.asList("java.", "javax.", "jdk.", "sun.");

  private static final List<String> FRAMEWORKS =
      Arrays.asList(
          "com.sun.",
          "clojure.",
          "groovy.",
          "kotlin.",
          "kotlinx.",
          "scala.",
          "org.codehaus.groovy.",
          "com.google.common.",
          "com.kenai.",
          "jnr.",
          "jcuda.",
          "org.bytedeco.",
          "org.lwjgl.",
          "uk.ac.manchester.tornado.",
          "io.netty.",
          "io.opentelemetry.",
          "org.apache.maven.surefire.",
          "org.gradle.",
          "org.junit.",
          "org.springframework.",
          "picocli.");

  private final Map<String, Set<Integer>> linesByMethod = new HashMap<>();

  /** Notes a path that led to GPU work. */
  public void add(List<StoredFrame> path) {
    for (StoredFrame frame : path) {
      if (frame.line() > 0) {
        linesByMethod.computeIfAbsent(frame.method(), method -> new HashSet<>()).add(frame.line());
      }
    }
  }

  /** The caller for a path that is not empty. */
  public StoredFrame callerOf(List<StoredFrame> path) {
    StoredFrame binding = null;
    List<StoredFrame> own = new ArrayList<>();
    List<StoredFrame> aboveBinding = new ArrayList<>();
    for (int i = path.size() - 1; i >= 0; i--) {
      StoredFrame frame = path.get(i);
      if (isIn(JDK, frame)) {
        continue;
      }
      binding = binding == null ? frame : binding;
      if (!isIn(FRAMEWORKS, frame)) {
        own.add(frame);
        if (!frame.className().equals(binding.className())) {
          aboveBinding.add(frame);
        }
      }
    }
    if (own.isEmpty()) {
      return binding == null ? path.get(path.size() - 1) : binding;
    }
    // A one-class program is its own binding.
    List<StoredFrame> candidates = aboveBinding.isEmpty() ? own : aboveBinding;
    return candidates.stream().filter(this::branches).findFirst().orElse(candidates.get(0));
  }

  /** Whether the frame's method has two or more call sites that lead to GPU work. */
  public boolean branches(StoredFrame frame) {
    Set<Integer> lines = linesByMethod.get(frame.method());
    return lines != null && lines.size() > 1;
  }

  private static boolean isIn(List<String> packages, StoredFrame frame) {
    return packages.stream().anyMatch(frame.className()::startsWith);
  }
}
