package dev.hiptrace.it.hip;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/**
 * Makes one thread's calls, each from Java or from native code by chance, and notes what they
 * return. Now and then it asks for the thread's errors too.
 */
final class Transcript {
  static final String PAUSED = " paused";

  private static final List<String> ERROR_READERS =
      List.of("hipGetLastError", "hipPeekAtLastError", "hipExtGetLastError");

  private final List<String> lines = new ArrayList<>();
  private final MemorySegment out = Arena.global().allocate(JAVA_LONG);
  private final SplittableRandom random;
  private final BooleanSupplier isPaused;

  Transcript(SplittableRandom random, BooleanSupplier isPaused) {
    this.random = random;
    this.isPaused = isPaused;
  }

  List<String> lines() {
    return lines;
  }

  /** For a call that may fail. */
  int attempt(String function, long... arguments) {
    int status = note(function, arguments);
    while (random.nextInt(status == 0 ? 5 : 2) == 0) {
      note(ERROR_READERS.get(random.nextInt(ERROR_READERS.size())));
    }
    return status;
  }

  void call(String function, long... arguments) {
    int status = attempt(function, arguments);
    if (status != 0) {
      throw new IllegalStateException(function + " returned " + status);
    }
  }

  /** Calls a function that returns a value through its first parameter. */
  long create(String function, long... arguments) {
    call(function, LongStream.concat(LongStream.of(out()), LongStream.of(arguments)).toArray());
    return output();
  }

  /** Room for a function's output. */
  long out() {
    return out.address();
  }

  long output() {
    return out.get(JAVA_LONG, 0);
  }

  private int note(String function, long... arguments) {
    int status =
        random.nextBoolean() ? Hip.status(function, arguments) : Relay.status(function, arguments);
    lines.add(function + " " + status + (isPaused.getAsBoolean() ? PAUSED : ""));
    return status;
  }
}
