package dev.hiptrace.agent.ffm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.invoke.MethodType.methodType;

import dev.hiptrace.hooks.HiptraceHooks;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** HIP does not pass a call's result to its tracer, so a direct call from Java hands it over. */
final class HipResults {
  private static final MethodHandle CRITICAL =
      Linking.link(FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linking.critical());
  private static final MemorySegment EXPECT = Linking.ACCESS.find("hiptrace_expect");
  private static final MemorySegment DELIVER = Linking.ACCESS.find("hiptrace_deliver");

  private static final MethodHandle IS_TRACING =
      Downcalls.findStatic(TracingFlag.class, "isOn", methodType(boolean.class));
  private static final MethodHandle BEFORE =
      Downcalls.findStatic(HipResults.class, "before", methodType(void.class, int.class));
  private static final MethodHandle AFTER =
      Downcalls.findStatic(HipResults.class, "after", methodType(int.class, int.class, int.class));

  private HipResults() {}

  static MethodHandle wrap(MethodHandle handle, int api) {
    MethodHandle bracketed =
        MethodHandles.filterReturnValue(
            MethodHandles.foldArguments(handle, MethodHandles.insertArguments(BEFORE, 0, api)),
            MethodHandles.insertArguments(AFTER, 0, api));
    return MethodHandles.guardWithTest(IS_TRACING, bracketed, handle);
  }

  static void before(int api) throws Throwable {
    var _ = (int) CRITICAL.invokeExact(EXPECT, api);
  }

  static int after(int api, int result) throws Throwable {
    if ((int) CRITICAL.invokeExact(DELIVER, result) != 0) {
      HiptraceHooks.recordUnseen(api, result);
    }
    return result;
  }
}
