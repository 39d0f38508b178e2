package dev.hiptrace.agent.ffm;

import static java.lang.invoke.MethodType.methodType;

import dev.hiptrace.agent.probe.HandleWrapper;
import dev.hiptrace.hooks.HiptraceHooks;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Wraps the application's downcall handles. A wrapper has its handle's type and adds only hidden
 * frames, so the application cannot tell.
 */
final class Downcalls implements HandleWrapper {
  private static final MethodHandle BEFORE = find(Target.class, "before", methodType(void.class));
  private static final MethodHandle ROUTE =
      find(Targets.class, "route", methodType(MemorySegment.class, MemorySegment.class));

  @Override
  public MethodHandle wrap(
      MethodHandle handle, @Nullable Object symbol, Object descriptor, Object[] options) {
    return Linking.isUnderWay()
        ? handle
        : instrument(
            handle,
            (MemorySegment) symbol,
            (FunctionDescriptor) descriptor,
            (Linker.Option[]) options);
  }

  /** The symbol is null for a handle that takes the function's address first. */
  private static MethodHandle instrument(
      MethodHandle handle,
      @Nullable MemorySegment symbol,
      FunctionDescriptor descriptor,
      Linker.Option[] options) {
    List<Linker.Option> given = List.of(options);
    boolean critical = Linking.isCritical(given);
    if (symbol == null) {
      HiptraceHooks.discover();
      boolean annotated = HiptraceHooks.annotates();
      MethodHandle route = ROUTE.bindTo(new Targets(critical, annotated));
      MethodHandle routed = MethodHandles.filterArguments(handle, 0, route);
      return annotated ? endAnnotationAfter(routed) : routed;
    }
    int api = HiptraceHooks.classify(symbol.address());
    if (api == HiptraceHooks.SYSTEM_FUNCTION) {
      return handle;
    }
    long redirected = HiptraceHooks.redirect(symbol.address());
    if (redirected != symbol.address()) {
      // The stand-in may have to open the trace, which a critical downcall could not.
      Linker.Option[] plain = given.contains(Linking.critical()) ? without(given) : options;
      return Linking.link(descriptor, plain).bindTo(MemorySegment.ofAddress(redirected));
    }
    boolean isHip = api > 0;
    boolean annotated = HiptraceHooks.annotates();
    MethodHandle wrapped =
        isHip && handle.type().returnType() == int.class ? deliverResult(handle, api) : handle;
    if (!isHip || critical || annotated) {
      Target target = new Target(symbol.address(), isHip, critical, annotated);
      wrapped = MethodHandles.foldArguments(wrapped, BEFORE.bindTo(target));
    }
    return annotated ? endAnnotationAfter(wrapped) : wrapped;
  }

  private static Linker.Option[] without(List<Linker.Option> options) {
    List<Linker.Option> plain = new ArrayList<>(options);
    plain.remove(Linking.critical());
    return plain.toArray(new Linker.Option[0]);
  }

  private static MethodHandle deliverResult(MethodHandle handle, int api) {
    MethodHandle before = hook("beforeHipCall", methodType(void.class, int.class));
    return MethodHandles.filterReturnValue(
        MethodHandles.foldArguments(handle, MethodHandles.insertArguments(before, 0, api)),
        hook("afterHipCall", methodType(int.class, int.class)));
  }

  private static MethodHandle endAnnotationAfter(MethodHandle handle) {
    MethodHandle end = hook("endAnnotated", methodType(void.class));
    Class<?> result = handle.type().returnType();
    return MethodHandles.filterReturnValue(
        handle,
        result == void.class
            ? end
            : MethodHandles.foldArguments(MethodHandles.identity(result), end));
  }

  private static MethodHandle find(Class<?> owner, String name, MethodType type) {
    try {
      return MethodHandles.lookup().findVirtual(owner, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  private static MethodHandle hook(String name, MethodType type) {
    try {
      return MethodHandles.lookup().findStatic(HiptraceHooks.class, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }
}
