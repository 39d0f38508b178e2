package dev.hiptrace.instrumentation;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * The methods that may lead to a GPU, from what classes call and from what stack walks have shown.
 * Methods go by class and name: overloads, and classes of one name in two loaders, count as one.
 */
final class Reach {
  static final int MAX_METHODS = 1 << 17;

  private final Map<String, Set<String>> methodsByClass = new ConcurrentHashMap<>();
  private final Transformer.Host host;
  private int count;

  Reach(Transformer.Host host) {
    this.host = host;
  }

  /** Returns false if this was known, or there is no room. */
  synchronized boolean add(String owner, String method) {
    if (contains(owner, method)) {
      return false;
    } else if (count == MAX_METHODS) {
      host.notice(
          MAX_METHODS + " methods may lead to a GPU, which is the limit; no more get a scope");
      return false;
    }
    count++;
    methodsByClass.putIfAbsent(owner, ConcurrentHashMap.newKeySet());
    return requireNonNull(methodsByClass.get(owner)).add(method);
  }

  boolean contains(String owner, String method) {
    return methodsByClass.getOrDefault(owner, Collections.emptySet()).contains(method);
  }

  /** Whether a class is, or refers to, one with such methods. */
  boolean concerns(ClassScan scan) {
    if (methodsByClass.isEmpty()) {
      return false;
    }
    for (String name : scan.references()) {
      if (methodsByClass.containsKey(name)) {
        return true;
      }
    }
    return false;
  }

  /** {@code nearGpu} says that the classes' native methods and method handles may be a GPU's. */
  void analyse(List<ClassModel> classes, boolean nearGpu) {
    boolean grew = true;
    while (grew) {
      grew = false;
      for (ClassModel model : classes) {
        grew |= inherit(model);
        for (MethodModel method : model.methods.values()) {
          grew |= reaches(method, nearGpu) && addWithOverridden(model, method);
          grew |= addLambdas(method);
        }
      }
    }
  }

  /** A call names the class that it was made on, which need not be the one that has the method. */
  private boolean inherit(ClassModel model) {
    boolean grew = false;
    for (String supertype : model.supertypes) {
      for (String method : methodsByClass.getOrDefault(supertype, Collections.emptySet())) {
        grew |=
            ClassScan.isApplicationClass(supertype)
                && !method.startsWith("<")
                && add(model.name, method);
      }
    }
    return grew;
  }

  private boolean addLambdas(MethodModel method) {
    boolean grew = false;
    for (Map.Entry<MethodModel.Call, MethodModel.Call> lambda : method.lambdas.entrySet()) {
      MethodModel.Call body = lambda.getKey();
      grew |=
          contains(body.owner, body.name) && add(lambda.getValue().owner, lambda.getValue().name);
    }
    return grew;
  }

  private boolean reaches(MethodModel method, boolean nearGpu) {
    return (nearGpu && method.isNative()) || reachingLines(method, nearGpu) > 0;
  }

  private boolean addWithOverridden(ClassModel model, MethodModel method) {
    boolean grew = add(model.name, method.name);
    boolean overrides =
        !method.name.startsWith("<")
            && (method.access & (Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE)) == 0;
    for (String supertype : model.supertypes) {
      if (overrides && !supertype.equals("java/lang/Object")) {
        grew |= add(supertype, method.name);
      }
    }
    return grew;
  }

  int reachingLines(MethodModel method, boolean nearGpu) {
    Set<Integer> lines = new HashSet<>();
    for (MethodModel.Call call : method.calls) {
      if (call.makesException) {
        continue;
      }
      // Far from a GPU, a Runnable or a method handle is most likely something else.
      if ((nearGpu && call.invokesHandle())
          || (contains(call.owner, call.name)
              && (nearGpu || ClassScan.isApplicationClass(call.owner)))
          || GpuNames.isGpuName(call.name)) {
        lines.add(call.line);
      }
    }
    return lines.size();
  }
}
