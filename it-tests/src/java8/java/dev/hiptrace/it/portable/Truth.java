package dev.hiptrace.it.portable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Numbers the stacks that the JVM itself reports, for a program to tag its calls with. */
public final class Truth {
  private static final Map<List<Object>, Integer> TAGS = new ConcurrentHashMap<>();
  private static final AtomicInteger LAST_TAG = new AtomicInteger();

  private Truth() {}

  /**
   * The tag of the caller's stack, with a native method of {@link Leaves} on top, unless that is
   * empty.
   */
  public static int tag(String leaf) {
    StackTraceElement[] stack = new Throwable().getStackTrace();
    List<Object> key = new ArrayList<>(Arrays.asList(stack).subList(1, stack.length));
    Collections.reverse(key);
    if (!leaf.isEmpty()) {
      key.add(new StackTraceElement(Leaves.class.getName(), leaf, null, 0));
    }
    return TAGS.computeIfAbsent(key, fresh -> LAST_TAG.incrementAndGet());
  }

  /** Prints each tag and its frames, outermost first. */
  public static void print() {
    TAGS.forEach(
        (stack, tag) -> {
          StringBuilder line = new StringBuilder(tag.toString());
          for (Object element : stack) {
            StackTraceElement frame = (StackTraceElement) element;
            line.append(' ').append(frame.getClassName()).append('.').append(frame.getMethodName());
            line.append(':').append(Math.max(frame.getLineNumber(), 0));
          }
          System.out.println(line);
        });
  }
}
