package dev.hiptrace.instrumentation;

import dev.hiptrace.hooks.HiptraceHooks;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides which methods of a class get a scope, and which of those a range. */
final class Scopes {
  /** HotSpot never compiles a longer method. */
  private static final int HUGE_METHOD_BYTES = 8000;

  private final Reach reach;
  private final MethodPatterns included;
  private final MethodPatterns excluded;
  private final Transformer.Host host;
  private final ScopedMethods methods;

  Scopes(
      Reach reach,
      ScopedMethods methods,
      MethodPatterns included,
      MethodPatterns excluded,
      Transformer.Host host) {
    this.reach = reach;
    this.methods = methods;
    this.included = included;
    this.excluded = excluded;
    this.host = host;
  }

  /** Returns null if no method needs a scope. */
  byte @Nullable [] apply(ClassScan scan, boolean nearGpu) {
    ClassModel model = new ClassModel(scan);
    reach.analyse(Collections.singletonList(model), nearGpu);
    // A binding's method often has a second line that leads to a GPU, to check the first.
    int linesForRange = model.isBinding() ? 3 : 2;
    Map<MethodModel, Integer> chosen = new HashMap<>();
    for (Map.Entry<String, MethodModel> entry : model.methods.entrySet()) {
      MethodModel method = entry.getValue();
      boolean isNamed =
          method.tracedGroup != null
              || (method.name.equals("main") && nearGpu)
              || (!method.isBridge() && included.matches(model.name, method.name));
      if (!(isNamed || reach.contains(model.name, method.name)) || !canScope(model, method)) {
        continue;
      }
      int id = methods.idOf(model.name, method.name, entry.getKey());
      if (id < 0) {
        host.notice(
            HiptraceHooks.MAX_METHODS
                + " methods have scopes, which is the limit; no more get one");
        continue;
      }
      chosen.put(method, id);
      if (isNamed
          || reach.reachingLines(method, nearGpu) >= linesForRange
          || methods.isLearnedCaller(model.name, method.name)) {
        methods.time(id, model.name, method.name, method.tracedName, method.tracedGroup);
      }
    }
    return chosen.isEmpty()
        ? null
        : ClassFiles.rewrite(scan.bytes, new ScopeRewriter(model, chosen));
  }

  private boolean canScope(ClassModel model, MethodModel method) {
    if (method.codeBytes == 0 || excluded.matches(model.name, method.name)) {
      return false;
    }
    String obstacle = null;
    if (method.name.equals("<init>") && method.initializations != 1) {
      obstacle = "it does not call exactly one other constructor";
    } else if (method.codeBytes <= HUGE_METHOD_BYTES
        && method.codeBytes + ScopeAdvice.growthBytes(method) > HUGE_METHOD_BYTES) {
      obstacle = "the JVM would no longer compile a method so large";
    }
    if (obstacle != null) {
      host.notice(dotted(model.name) + "." + method.name + " has no scope: " + obstacle);
    }
    return obstacle == null;
  }

  static String dotted(String internalName) {
    return internalName.replace('/', '.');
  }
}
