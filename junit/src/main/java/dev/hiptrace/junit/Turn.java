package dev.hiptrace.junit;

import dev.hiptrace.Context;
import dev.hiptrace.Hiptrace;
import dev.hiptrace.trace.ThreadRecord;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run of a test's method or constructor. A context tags the GPU work that it causes. */
final class Turn implements AutoCloseable {
  private static final String KEY = "test";
  private static final int MAX_NAME_LENGTH = 100;

  /** Counts up, and so both numbers the turns and orders their ends against captures. */
  private static final AtomicLong TICKS = new AtomicLong();

  private static final Map<String, Long> END_TICKS = new ConcurrentHashMap<>();
  private static final ThreadLocal<@Nullable Turn> CURRENT = new ThreadLocal<>();

  private final String number = Long.toString(TICKS.incrementAndGet());
  private final @Nullable Turn outer = CURRENT.get();
  private final Context context;

  private Turn(String name) {
    END_TICKS.put(number, Long.MAX_VALUE);
    context =
        Hiptrace.context(
            KEY, number + " " + name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH)));
  }

  static Turn open(String name) {
    Turn turn = new Turn(name);
    CURRENT.set(turn);
    return turn;
  }

  /**
   * Tells the records of the turns that run beside this thread's, from now on. A thread that has
   * outlived its test may work for any other, so its tag does not count. Nor does any tag if this
   * thread has no turn, since one of them may be that of the test which it works for.
   */
  static Predicate<ThreadRecord> ofOthers() {
    Turn own = CURRENT.get();
    if (own == null) {
      return record -> false;
    }
    long now = TICKS.incrementAndGet();
    return record -> {
      String tag = record.context().getOrDefault(KEY, "");
      String number = tag.substring(0, Math.max(0, tag.indexOf(' ')));
      return !number.equals(own.number) && END_TICKS.getOrDefault(number, 0L) > now;
    };
  }

  @Override
  public void close() {
    context.close();
    CURRENT.set(outer);
    END_TICKS.put(number, TICKS.incrementAndGet());
  }
}
