package dev.hiptrace.trace;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses, for each path, the frame that a person would name as the caller. It skips the JDK,
 * frameworks and the class that makes the native call, and takes the innermost method with two or
 * more call sites that lead to GPU work, or else the innermost frame left. Add all paths first.
 */
public final class Callers {
  private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.");

  private static final List<String> FRAMEWORKS =
      List.of(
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
          "io.netty.",
          "io.opentelemetry.",
          "org.apache.maven.surefire.",
          "org.gradle.",
          "org.junit.",
          "org.springframework.",
          "picocli.");

  private final Map<String, Set<Integer>> linesByMethod = new HashMap<>();

  /** Starts with no paths. */
  public Callers() {}

  /** Notes a path, outermost frame first, that led to GPU work. */
  public void add(List<Frame> path) {
    for (Frame frame : path) {
      if (frame.line() > 0) {
        linesByMethod.computeIfAbsent(frame.method(), method -> new HashSet<>()).add(frame.line());
      }
    }
  }

  /** The caller for a path that is not empty. */
  public Frame callerOf(List<Frame> path) {
    List<Frame> outsideJdk = path.reversed().stream().filter(frame -> !in(JDK, frame)).toList();
    List<Frame> own = outsideJdk.stream().filter(frame -> !in(FRAMEWORKS, frame)).toList();
    if (own.isEmpty()) {
      return outsideJdk.isEmpty() ? path.getLast() : outsideJdk.getFirst();
    }
    String binding = outsideJdk.getFirst().className();
    List<Frame> aboveBinding =
        own.stream().filter(frame -> !frame.className().equals(binding)).toList();
    // A one-class program is its own binding.
    List<Frame> candidates = aboveBinding.isEmpty() ? own : aboveBinding;
    return candidates.stream().filter(this::branches).findFirst().orElse(candidates.getFirst());
  }

  /** Whether the frame's method has two or more call sites that lead to GPU work. */
  public boolean branches(Frame frame) {
    return linesByMethod.getOrDefault(frame.method(), Set.of()).size() > 1;
  }

  private static boolean in(List<String> packages, Frame frame) {
    return packages.stream().anyMatch(frame.className()::startsWith);
  }
}
