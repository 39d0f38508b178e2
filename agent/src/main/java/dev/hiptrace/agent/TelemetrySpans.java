package dev.hiptrace.agent;

import dev.hiptrace.hooks.HiptraceHooks;
import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the span's ids from a context of one copy of OpenTelemetry. A JVM may hold several. */
final class TelemetrySpans {
  private static final ClassValue<Optional<TelemetrySpans>> BY_STORAGE =
      new ClassValue<Optional<TelemetrySpans>>() {
        @Override
        protected Optional<TelemetrySpans> computeValue(Class<?> storage) {
          try {
            return Optional.of(new TelemetrySpans(storage));
          } catch (ReflectiveOperationException | LinkageError onlyContextsAndNoSpans) {
            return Optional.empty();
          }
        }
      };

  private final Method fromContext;
  private final Method getSpanContext;
  private final Method isValid;
  private final Method getTraceId;
  private final Method getSpanId;

  private TelemetrySpans(Class<?> storage) throws ReflectiveOperationException {
    Class<?> span = beside(storage, "api.trace.Span");
    fromContext = span.getMethod("fromContext", beside(storage, "context.Context"));
    getSpanContext = span.getMethod("getSpanContext");
    isValid = getSpanContext.getReturnType().getMethod("isValid");
    getTraceId = getSpanContext.getReturnType().getMethod("getTraceId");
    getSpanId = getSpanContext.getReturnType().getMethod("getSpanId");
  }

  private static Class<?> beside(Class<?> storage, String name) throws ClassNotFoundException {
    String root = storage.getName().substring(0, storage.getName().lastIndexOf("context."));
    return Class.forName(root + name, false, storage.getClassLoader());
  }

  /** Empty if the application has OpenTelemetry's contexts, but not its tracing. */
  static Optional<TelemetrySpans> of(Class<?> storage) {
    return BY_STORAGE.get(storage);
  }

  /** Gives this thread the ids of the context's span, or none. */
  void follow(@Nullable Object context) throws ReflectiveOperationException {
    Object ids = context == null ? null : getSpanContext.invoke(fromContext.invoke(null, context));
    if (ids != null && Boolean.TRUE.equals(isValid.invoke(ids))) {
      HiptraceHooks.setSpan((String) getTraceId.invoke(ids), (String) getSpanId.invoke(ids));
    } else {
      HiptraceHooks.setSpan(null, null);
    }
  }
}
