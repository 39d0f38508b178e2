package dev.hiptrace;

import org.jspecify.annotations.Nullable;

/**
 * What the API does without the agent: nothing. The agent replaces each body with a call to the
 * hook of the same name, which works in any class loader and after a late attach.
 */
final class Recorder {
  private Recorder() {}

  static @Nullable String callerName() {
    return null;
  }

  static long push(@Nullable String name, @Nullable String group) {
    return 0;
  }

  static void pop() {}

  static void close(long token) {}

  static long start(@Nullable String name, @Nullable String group) {
    return 0;
  }

  static void stop(long rangeId) {}

  static void mark(@Nullable String name) {}

  static @Nullable Object openContext(@Nullable String key, @Nullable String value) {
    return null;
  }

  static void closeContext(@Nullable Object token) {}

  static void pushExternalId(long id) {}

  static void popExternalId() {}

  static void pause() {}

  static void resume() {}

  static void flush() {}
}
