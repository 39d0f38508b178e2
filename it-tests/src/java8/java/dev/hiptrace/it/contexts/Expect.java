package dev.hiptrace.it.contexts;

import dev.hiptrace.Context;
import dev.hiptrace.Hiptrace;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** Lets a program say, in the name of a mark, which tags that mark must have. */
final class Expect {
  static final String NONE = "{}";

  private static final AtomicInteger MARKS = new AtomicInteger();

  private Expect() {}

  /** The tags are the context as a map prints it, and then any external id after a space. */
  static void tags(String where, String tags) {
    MARKS.incrementAndGet();
    Hiptrace.mark(where + ": " + tags);
  }

  static String request(Object value) {
    return "{request=" + value + "}";
  }

  /** A task that expects to run for a request, or for none. */
  static Runnable task(String where, Object request) {
    return () -> tags(where, request == null ? NONE : request(request));
  }

  static <T> T during(Object request, Callable<T> work) throws Exception {
    try (Context unused = Hiptrace.context("request", request.toString())) {
      return work.call();
    }
  }

  static void in(Object request, Runnable work) {
    try (Context unused = Hiptrace.context("request", request.toString())) {
      work.run();
    }
  }

  static void that(boolean holds, String what) {
    if (!holds) {
      throw new AssertionError(what);
    }
  }

  static void printCount() {
    System.out.println(MARKS.get());
  }
}
