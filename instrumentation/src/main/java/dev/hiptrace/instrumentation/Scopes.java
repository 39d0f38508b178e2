package dev.hiptrace.instrumentation;

import dev.hiptrace.hooks.HiptraceHooks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Decides which methods of a class get a scope, and which of those a range. */
final class Scopes {
  /** HotSpot never compiles a longer method. */
  private static final int HUGE_METHOD_BYTES = 8000;

  private final Reach reach;
  private final MethodPatterns included;
  private final MethodPatterns excluded;
  private final Transformer.Host host;
  private final Map<String, Integer> ids = new HashMap<>();
  private final Set<String> scoped = ConcurrentHashMap.newKeySet();

  Scopes(Reach reach, MethodPatterns included, MethodPatterns excluded, Transformer.Host host) {
    this.reach = reach;
    this.included = included;
    this.excluded = excluded;
    this.host = host;
  }

  /** Returns null if no method needs a scope. */
  byte @Nullable [] apply(ClassScan scan, boolean nearGpu) {
    ClassModel model = new ClassModel(scan);
    reach.analyse(List.of(model), nearGpu);
    // A binding's method often has a second line that leads to a GPU, to check the first.
    int linesForRange = model.isBinding() ? 3 : 2;
    Map<MethodModel, Integer> chosen = new HashMap<>();
    for (Map.Entry<String, MethodModel> entry : model.methods.entrySet()) {
      MethodModel method = entry.getValue();
      boolean isTraced = method.tracedGroup != null;
      boolean isMain = method.name.equals("main") && nearGpu;
      boolean isIncluded = included.matches(model.name, method.name);
      boolean isWanted =
          isTraced || isMain || isIncluded || reach.contains(model.name, method.name);
      int id =
          isWanted && canScope(model, method)
              ? idOf(model.name, isTraced ? entry.getKey() : method.name)
              : -1;
      if (id < 0) {
        continue;
      }
      chosen.put(method, id);
      if (isTraced
          || isMain
          || isIncluded
          || reach.reachingLines(method, nearGpu) >= linesForRange) {
        time(id, model.name, method.name, method.tracedName, method.tracedGroup);
      }
    }
    if (chosen.isEmpty()) {
      return null;
    }
    byte[] rewritten = ClassFiles.rewrite(scan.bytes, new ScopeRewriter(model, chosen));
    for (MethodModel method : chosen.keySet()) {
      scoped.add(model.name + "." + method.name);
    }
    return rewritten;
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

  boolean hasScope(String owner, String method) {
    return scoped.contains(owner + "." + method);
  }

  synchronized boolean hasRanges(String owner, String method) {
    Integer id = ids.get(owner + "." + method);
    return id != null && HiptraceHooks.isTimed(id);
  }

  void giveRanges(String owner, String method) {
    int id = idOf(owner, method);
    if (id >= 0) {
      time(id, owner, method, "", null);
    }
  }

  private static void time(
      int id, String owner, String method, String name, @Nullable String group) {
    String className = dotted(owner);
    HiptraceHooks.time(
        id, className, method, name.isEmpty() ? className + "." + method : name, group);
  }

  /** Returns a negative number once there are too many. */
  private synchronized int idOf(String owner, String method) {
    Integer known = ids.get(owner + "." + method);
    if (known != null) {
      return known;
    }
    if (ids.size() == HiptraceHooks.MAX_METHODS) {
      host.notice(ids.size() + " methods have scopes, which is the limit; no more get one");
      return -1;
    }
    ids.put(owner + "." + method, ids.size());
    return ids.size() - 1;
  }

  static String dotted(String internalName) {
    return internalName.replace('/', '.');
  }
}
