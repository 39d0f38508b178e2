package dev.hiptrace.instrumentation;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;

import dev.hiptrace.hooks.HiptraceHandOver;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** A virtual thread has the tags of the thread that made it. */
final class VirtualThreadAdvice {
  private VirtualThreadAdvice() {}

  static List<Advised> all() {
    if (Arrays.stream(Thread.class.getMethods()).noneMatch(m -> m.getName().equals("isVirtual"))) {
      return Collections.emptyList();
    }
    return Collections.singletonList(
        new Advised(
            "java.lang.VirtualThread",
            isConstructor().and(takesArgument(3, Runnable.class)),
            VirtualThreadAdvice.class));
  }

  @Advice.OnMethodEnter
  @SuppressWarnings("UnusedVariable") // The assignment is to the constructor's own argument.
  static void enter(@Advice.Argument(value = 3, readOnly = false) @Nullable Runnable task) {
    task = HiptraceHandOver.forVirtualThread(task);
  }
}
