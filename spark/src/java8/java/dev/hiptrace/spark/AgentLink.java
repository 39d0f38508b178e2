package dev.hiptrace.spark;

import java.nio.file.Path;
import java.nio.file.Paths;
import org.jspecify.annotations.Nullable;

/** What the plugin needs from the agent beyond the API. */
final class AgentLink {
  private final Class<?> hooks;

  private AgentLink(Class<?> hooks) {
    this.hooks = hooks;
  }

  /** Returns null if this JVM runs without the agent. */
  static @Nullable AgentLink find() {
    try {
      // The agent defines its hooks when it sees the API.
      Class.forName("dev.hiptrace.Recorder");
      return new AgentLink(Class.forName("java.lang.HiptraceHooks"));
    } catch (ClassNotFoundException noAgent) {
      return null;
    }
  }

  /** Returns null if the trace cannot be opened. The agent has then said why. */
  @Nullable Path openTrace() throws ReflectiveOperationException {
    Object folder = hooks.getMethod("traceFolder").invoke(null);
    return folder == null ? null : Paths.get(folder.toString());
  }

  void finishTrace() throws ReflectiveOperationException {
    hooks.getMethod("finishTrace").invoke(null);
  }
}
