package dev.hiptrace.instrumentation;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/**
 * Makes the JDK's executors hand contexts and ids to their tasks. It changes only classes that it
 * has loaded beforehand, so ByteBuddy never runs in the midst of loading something that it needs.
 * It must stay registered, or the next retransformation of those classes would undo its work.
 */
public final class HandOvers implements ClassFileTransformer {
  private final Map<Class<?>, List<Advised>> changes = new LinkedHashMap<>();
  private final Consumer<String> warnings;

  public HandOvers(HotSwaps swaps, Consumer<String> warnings) {
    this.warnings = warnings;
    for (List<Advised> family :
        Arrays.asList(
            ThreadPoolAdvice.all(),
            ForkJoinAdvice.all(),
            StageAdvice.all(),
            VirtualThreadAdvice.all())) {
      try {
        changes.putAll(byTarget(family, swaps));
      } catch (ClassNotFoundException | IllegalStateException unfit) {
        warn(family.get(0).className, unfit);
      }
    }
  }

  /** Throws unless every change fits, since some without the others would leave contexts behind. */
  private static Map<Class<?>, List<Advised>> byTarget(List<Advised> family, HotSwaps swaps)
      throws ClassNotFoundException {
    Map<Class<?>, List<Advised>> found = new LinkedHashMap<>();
    for (Advised change : family) {
      Class<?> target = Class.forName(change.className, false, null);
      if (swaps.isSwapped(target)) {
        throw new IllegalStateException("another tool has redefined " + change.className);
      }
      change.requireMethodsIn(target);
      found.computeIfAbsent(target, first -> new ArrayList<>()).add(change);
    }
    return found;
  }

  private void warn(String className, Throwable cause) {
    warnings.accept(
        className
            + " is not instrumented: "
            + cause
            + ". Contexts and ids do not follow its tasks.");
  }

  /** The classes to retransform. */
  public List<Class<?>> targets() {
    return new ArrayList<>(changes.keySet());
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    List<Advised> wanted = changes.get(redefined);
    if (redefined == null || wanted == null) {
      return null;
    }
    try {
      return ClassFiles.withVersionOf(bytes, apply(wanted, redefined, ClassFiles.readable(bytes)));
    } catch (RuntimeException | LinkageError | StackOverflowError failure) {
      warn(redefined.getName(), failure);
      return null;
    }
  }

  private static byte[] apply(List<Advised> wanted, Class<?> target, byte[] bytes) {
    TypeDescription type = TypeDescription.ForLoadedType.of(target);
    DynamicType.Builder<?> builder =
        new ByteBuddy(ClassFileVersion.JAVA_V8)
            .with(TypeValidation.DISABLED)
            .decorate(type, ClassFileLocator.Simple.of(target.getName(), bytes));
    for (Advised change : wanted) {
      builder = builder.visit(change.visitor());
    }
    return builder.make(TypePool.Empty.INSTANCE).getBytes();
  }
}
