package dev.hiptrace.hooks;

import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** What the hooks need from the agent, whose classes they cannot see. */
public interface HiptraceListener {
  /** Opens the trace, unless that has been tried. */
  void startSession();

  void flush();

  /** Opens the trace and returns its folder, or null if it cannot be opened. */
  @Nullable String traceFolder();

  /** Ends the trace as the JVM's exit would, while there is still time to copy it. */
  void finishTrace();

  /** The application opens its first context or id. Returns whether tags can be kept. */
  boolean prepareTags();

  /** OpenTelemetry's class {@code storage} has made a context current on this thread. */
  void telemetryChanged(@Nullable Object context, Class<?> storage);

  /** Names the method that called the API. */
  @Nullable String callerName();

  /** Returns the handle to give the application. The symbol is null if each call names one. */
  MethodHandle linked(
      MethodHandle handle, @Nullable Object symbol, Object descriptor, Object[] options);
}
