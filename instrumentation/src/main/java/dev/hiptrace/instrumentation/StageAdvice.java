package dev.hiptrace.instrumentation;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.hiptrace.hooks.HiptraceHandOver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * {@code CompletableFuture}. A stage has the tags of the thread that added it, and not of the one
 * that happens to complete its source. Each kind that runs the application's code is a class.
 */
final class StageAdvice {
  private static final String FIRST = "Async(Run|Supply)";
  private static final String DEPENDENT =
      "(Uni|Bi|Or)(Apply|Accept|Run)|Uni(WhenComplete|Handle|Exceptionally|Compose\\w*)";

  private StageAdvice() {}

  static List<Advised> all() {
    List<Advised> all = new ArrayList<>();
    Advice create = Advice.to(Create.class);
    Advice run = Advice.to(Run.class);
    Advice fire = Advice.to(Fire.class);
    for (Class<?> stage : CompletableFuture.class.getDeclaredClasses()) {
      boolean isFirst = stage.getSimpleName().matches(FIRST);
      if (isFirst || stage.getSimpleName().matches(DEPENDENT)) {
        all.add(new Advised(stage.getName(), isConstructor(), create));
        all.add(
            new Advised(stage.getName(), named(isFirst ? "run" : "tryFire"), isFirst ? run : fire));
      }
    }
    return all;
  }

  static final class Create {
    private Create() {}

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object stage) {
      HiptraceHandOver.createStage(stage);
    }
  }

  static final class Run {
    private Run() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static boolean enter(@Advice.This Object stage) {
      HiptraceHandOver.beginFirstStage(stage);
      return true;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter boolean hasBegun) {
      if (hasBegun) {
        HiptraceHandOver.end();
      }
    }
  }

  static final class Fire {
    private Fire() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static boolean enter(@Advice.This Object stage) {
      HiptraceHandOver.beginStage(stage);
      return true;
    }

    /** A stage that has run forgets its future. */
    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Advice.This Object stage,
        @Advice.Enter boolean hasBegun,
        @Advice.FieldValue("dep") @Nullable Object future) {
      if (hasBegun) {
        HiptraceHandOver.endStage(stage, future == null);
      }
    }
  }
}
