package dev.hiptrace.instrumentation;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.hiptrace.hooks.HiptraceHandOver;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * {@code ThreadPoolExecutor}, scheduled or not. A worker that is already running stays in the old
 * code of its loop for good, so a task is taken to last from one call of {@code getTask} to the
 * next. An idle one is even inside the old {@code getTask}, so its next task is first seen in
 * {@code beforeExecute}.
 */
final class ThreadPoolAdvice {
  private static final String POOL = "java.util.concurrent.ThreadPoolExecutor";
  private static final String SCHEDULED = "java.util.concurrent.ScheduledThreadPoolExecutor";

  private ThreadPoolAdvice() {}

  static List<Advised> all() {
    return Arrays.asList(
        new Advised(
            POOL,
            named("execute"),
            (type, method, next, context, types, writerFlags, readerFlags) -> new Execute(next)),
        new Advised(SCHEDULED, named("delayedExecute"), Schedule.class),
        new Advised(POOL + "$Worker", named("run"), FirstTask.class),
        new Advised(POOL, named("getTask"), NextTask.class),
        new Advised(POOL, named("beforeExecute"), MissedTask.class),
        new Advised(POOL, named("processWorkerExit"), LastTask.class),
        new Advised(POOL, named("reject"), Reject.class),
        new Advised(POOL + "$DiscardOldestPolicy", named("rejectedExecution"), Discard.class),
        new Advised(POOL, named("remove"), Remove.class),
        new Advised(POOL, named("shutdownNow"), ShutdownNow.class));
  }

  /**
   * Other agents wrap the task as the method begins, and their code may come after any advice of
   * ours. So this waits until the pool's own code first reads the pool's state.
   */
  private static final class Execute extends MethodVisitor {
    private boolean isDone;

    Execute(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if (name.equals("ctl") && !isDone) {
        isDone = true;
        super.visitInsn(Opcodes.DUP);
        super.visitVarInsn(Opcodes.ALOAD, 1);
        super.visitMethodInsn(
            Opcodes.INVOKESTATIC,
            Type.getInternalName(HiptraceHandOver.class),
            "submit",
            "(Ljava/util/concurrent/ThreadPoolExecutor;Ljava/lang/Object;)V",
            false);
      }
      super.visitFieldInsn(opcode, owner, name, descriptor);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      if (!isDone) {
        throw new IllegalStateException("its method execute does not read the field ctl");
      }
      super.visitMaxs(maxStack + 2, maxLocals);
    }
  }

  static final class Schedule {
    private Schedule() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This ThreadPoolExecutor pool, @Advice.Argument(0) Object task) {
      HiptraceHandOver.submit(pool, task);
    }
  }

  static final class FirstTask {
    private FirstTask() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.FieldValue("this$0") Object pool,
        @Advice.FieldValue("firstTask") @Nullable Object task) {
      HiptraceHandOver.beginPooled(pool, task);
    }
  }

  static final class NextTask {
    private NextTask() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter() {
      HiptraceHandOver.end();
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object pool, @Advice.Return @Nullable Object task) {
      HiptraceHandOver.beginPooled(pool, task);
    }
  }

  static final class MissedTask {
    private MissedTask() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object pool, @Advice.Argument(1) @Nullable Object task) {
      HiptraceHandOver.beginPooledIfMissed(pool, task);
    }
  }

  static final class LastTask {
    private LastTask() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter() {
      HiptraceHandOver.end();
    }
  }

  static final class Reject {
    private Reject() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object pool, @Advice.Argument(0) Object task) {
      HiptraceHandOver.reject(pool, task);
    }
  }

  static final class Discard {
    private Discard() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(1) ThreadPoolExecutor pool) {
      if (!pool.isShutdown()) {
        HiptraceHandOver.discard(pool, pool.getQueue().peek());
      }
    }
  }

  static final class Remove {
    private Remove() {}

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.This Object pool,
        @Advice.Argument(0) Object task,
        @Advice.Return boolean isRemoved) {
      if (isRemoved) {
        HiptraceHandOver.withdraw(pool, task);
      }
    }
  }

  static final class ShutdownNow {
    private ShutdownNow() {}

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object pool, @Advice.Return List<?> tasks) {
      for (Object task : tasks) {
        HiptraceHandOver.withdraw(pool, task);
      }
    }
  }
}
