package dev.hiptrace.agent.learning;

import dev.hiptrace.agent.jdk.Clock;
import dev.hiptrace.agent.messages.Notices;
import dev.hiptrace.agent.probe.Probe;
import dev.hiptrace.hooks.HiptraceHooks;
import dev.hiptrace.instrumentation.Transformer;
import dev.hiptrace.trace.encoding.CallerRule;
import dev.hiptrace.trace.encoding.StoredFrame;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gives scopes to the methods that stack walks have found on the way to a GPU. */
public final class Learner implements Runnable {
  private static final long INTERVAL_NS = 50_000_000;
  private static final int MAX_RESTS_FOR_COMPILER = 200;

  /** Frames further out are a server's or a framework's, the same for every call. */
  private static final int MAX_LEARNED_FRAMES = 64;

  private final Probe probe;
  private final PathTable paths;
  private final Instrumentation jvm;
  private final Transformer transformer;
  private final Notices notices;
  private final CallerRule callers = new CallerRule();
  private final Set<String> unscopedClasses = new HashSet<>();
  private int pathsLearned;
  private long lastStrain;
  private long idleRounds;

  public Learner(
      Probe probe, Path folder, Instrumentation jvm, Transformer transformer, Notices notices) {
    this.probe = probe;
    paths = new PathTable(folder);
    this.jvm = jvm;
    this.transformer = transformer;
    this.notices = notices;
  }

  @Override
  public void run() {
    while (probe.isOpen()) {
      Clock.SYSTEM.rest(INTERVAL_NS);
      for (int i = 0; i < MAX_RESTS_FOR_COMPILER && probe.isCompiling(); i++) {
        Clock.SYSTEM.rest(INTERVAL_NS);
      }
      try {
        boolean learned = learnNewPaths();
        long strain = probe.strain();
        // Asking which classes are in use stops the JVM, so that is tried ever more rarely.
        idleRounds = learned ? 0 : idleRounds + 1;
        if (!unscopedClasses.isEmpty()
            && (Long.bitCount(idleRounds) <= 1 || strain != lastStrain)) {
          addScopes(strain != lastStrain);
        }
        lastStrain = strain;
      } catch (IOException e) {
        // The drain reports a folder that is gone.
      }
    }
  }

  private boolean learnNewPaths() throws IOException {
    int known = pathsLearned;
    while (probe.gpuPath(pathsLearned) != 0) {
      pathsLearned++;
    }
    if (known == pathsLearned) {
      return false;
    }
    paths.readNew();
    for (int i = known; i < pathsLearned; i++) {
      List<StoredFrame> path = paths.frames(probe.gpuPath(i));
      callers.add(path);
      for (int depth = Math.max(0, path.size() - MAX_LEARNED_FRAMES);
          depth < path.size();
          depth++) {
        StoredFrame frame = path.get(depth);
        // A running main cannot gain a scope, and is not called again.
        boolean isEntry = depth == 0 && frame.methodName().equals("main");
        if (!isEntry && transformer.learn(frame.className(), frame.methodName())) {
          unscopedClasses.add(frame.className());
        }
      }
    }
    for (int i = known; i < pathsLearned; i++) {
      giveRanges(paths.frames(probe.gpuPath(i)));
    }
    return true;
  }

  /** A caller with one call site has a range only if no other does: it would repeat the call. */
  private void giveRanges(List<StoredFrame> path) {
    if (path.isEmpty()) {
      return;
    }
    StoredFrame caller = callers.callerOf(path);
    if (callers.branches(caller)
        || path.stream()
            .noneMatch(frame -> transformer.hasRanges(frame.className(), frame.methodName()))) {
      transformer.giveRanges(caller.className(), caller.methodName());
    }
  }

  /**
   * A frame that runs while its class is retransformed loses its line numbers in the application's
   * own stack traces, so a class in use is left until stack walks cannot keep up.
   */
  private void addScopes(boolean strained) {
    Set<String> chosen = new HashSet<>(unscopedClasses);
    if (!strained) {
      for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
        Arrays.stream(stack).map(StackTraceElement::getClassName).forEach(chosen::remove);
      }
    }
    unscopedClasses.removeAll(chosen);
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> loaded : chosen.isEmpty() ? new Class<?>[0] : HiptraceHooks.loadedClasses()) {
      if (chosen.contains(loaded.getName()) && transformer.canScope(loaded)) {
        classes.add(loaded);
      }
    }
    if (!classes.isEmpty()) {
      probe.setClassesChanging(true);
      try {
        Retransformation.run(jvm, transformer.swaps(), classes, notices);
      } finally {
        probe.setClassesChanging(false);
      }
    }
  }
}
