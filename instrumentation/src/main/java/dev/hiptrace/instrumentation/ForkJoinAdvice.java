package dev.hiptrace.instrumentation;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.hiptrace.hooks.HiptraceHandOver;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** {@code ForkJoinPool}, and with it parallel streams. */
final class ForkJoinAdvice {
  private static final String POOL = "java.util.concurrent.ForkJoinPool";
  private static final String TASK = "java.util.concurrent.ForkJoinTask";

  /** Every submission passes one of these. Each JDK has some of them. */
  private static final String[] SUBMISSIONS = {
    "externalPush", "externalSubmit", "poolSubmit", "scheduleDelayedTask"
  };

  private ForkJoinAdvice() {}

  static List<Advised> all() {
    return Arrays.asList(
        new Advised(POOL, namedOneOf(SUBMISSIONS), Submit.class),
        new Advised(TASK, named("fork"), Fork.class),
        new Advised(TASK, namedOneOf("invoke", "quietlyInvoke", "invokeAll"), Invoke.class),
        new Advised(TASK, named("doExec"), Run.class));
  }

  static final class Submit {
    private Submit() {}

    /** The task is the last of one or two arguments. */
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This ForkJoinPool pool,
        @Advice.Argument(value = 1, optional = true) @Nullable Object second,
        @Advice.Argument(0) @Nullable Object first) {
      HiptraceHandOver.submitForked(pool, second != null ? second : first);
    }
  }

  static final class Fork {
    private Fork() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object task) {
      HiptraceHandOver.fork(task);
    }
  }

  static final class Invoke {
    private Invoke() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter() {
      HiptraceHandOver.setInvoking(true);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit() {
      HiptraceHandOver.setInvoking(false);
    }
  }

  static final class Run {
    private Run() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static boolean enter(@Advice.This Object task) {
      return HiptraceHandOver.beginForked(task);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter boolean hasBegun) {
      if (hasBegun) {
        HiptraceHandOver.end();
      }
    }
  }
}
