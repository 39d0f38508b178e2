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

  /** Names are not copied down: a binding may have thousands of classes under one base class. */
  private final Map<String, Set<String>> ancestorsByClass = new ConcurrentHashMap<>();

  private final Transformer.Host host;
  private int count;

  Reach(Transformer.Host host) {
    this.host = host;
  }

  /** Returns false if this was known, or there is no room. */
  boolean add(String owner, String method) {
    return addTo(methodsByClass, owner, method);
  }

  private synchronized boolean addTo(Map<String, Set<String>> table, String owner, String name) {
    if (namesIn(table, owner).contains(name)) {
      return false;
    } else if (count == MAX_METHODS) {
      host.notice(
          MAX_METHODS + " methods may lead to a GPU, which is the limit; no more get a scope");
      return false;
    }
    count++;
    table.putIfAbsent(owner, ConcurrentHashMap.newKeySet());
    return requireNonNull(table.get(owner)).add(name);
  }

  private static Set<String> namesIn(Map<String, Set<String>> table, String owner) {
    return table.getOrDefault(owner, Collections.emptySet());
  }

  /** A call names the class that it was made on, which need not be the one that has the method. */
  boolean contains(String owner, String method) {
    for (String ancestor : namesIn(ancestorsByClass, owner)) {
      if (namesIn(methodsByClass, ancestor).contains(method) && !method.startsWith("<")) {
        return true;
      }
    }
    return namesIn(methodsByClass, owner).contains(method);
  }

  private boolean hasMethods(String owner) {
    return methodsByClass.containsKey(owner) || ancestorsByClass.containsKey(owner);
  }

  /** Whether a class is, or refers to, one with such methods. */
  boolean concerns(ClassScan scan) {
    if (methodsByClass.isEmpty()) {
      return false;
    }
    for (String name : scan.references()) {
      if (hasMethods(name)) {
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

  private boolean inherit(ClassModel model) {
    boolean grew = false;
    for (String supertype : model.supertypes) {
      if (ClassScan.isApplicationClass(supertype) && hasMethods(supertype)) {
        grew |= addTo(ancestorsByClass, model.name, supertype);
        for (String ancestor : namesIn(ancestorsByClass, supertype)) {
          grew |= addTo(ancestorsByClass, model.name, ancestor);
        }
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
