package dev.hiptrace.hooks;

import java.util.function.Consumer;

/**
 * Loads a library from {@code java.base}, which has native access. From the agent's own module that
 * would print the JVM's warning, once, and so hide the application's. Only the agent can make one.
 */
final class HiptraceLoader implements Consumer<String> {
  private HiptraceLoader() {}

  @Override
  public void accept(String path) {
    System.load(path);
  }
}
