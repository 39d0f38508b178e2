package dev.hiptrace.agent;

import dev.hiptrace.agent.jdk.Jdk;
import dev.hiptrace.agent.jdk.WorkingFolder;
import dev.hiptrace.agent.messages.Messages;
import dev.hiptrace.agent.messages.Notices;
import dev.hiptrace.agent.options.Options;
import dev.hiptrace.agent.probe.HandleWrapper;
import dev.hiptrace.agent.probe.ProbeLibrary;
import dev.hiptrace.agent.session.Session;
import dev.hiptrace.hooks.HiptraceHooks;
import dev.hiptrace.hooks.HiptraceListener;
import dev.hiptrace.instrumentation.Transformer;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The agent once the probe is loaded: it answers the hooks, and opens the trace when asked. */
final class Tracer implements HiptraceListener {
  /** The frames between the application and {@link #callerName}. */
  private final Set<String> ownClasses =
      new HashSet<>(
          Arrays.asList(
              Tracer.class.getName(),
              HiptraceHooks.class.getName(),
              "dev.hiptrace.Recorder",
              "dev.hiptrace.Hiptrace"));

  private final Options options;
  private final Jdk jdk;
  private final Instrumentation instrumentation;
  private final Transformer transformer;
  private final Notices notices;
  private final Tagging tagging;

  /** Unlike a monitor, it does not pin a virtual thread on JDK 22 and 23. */
  private final ReentrantLock starting = new ReentrantLock();

  private volatile @Nullable HandleWrapper handles;
  private volatile boolean allowsScopes;
  private volatile @Nullable Session session;
  private volatile @Nullable String failure;

  Tracer(
      Options options,
      Jdk jdk,
      Instrumentation instrumentation,
      Transformer transformer,
      Notices notices) {
    this.options = options;
    this.jdk = jdk;
    this.instrumentation = instrumentation;
    this.transformer = transformer;
    this.notices = notices;
    tagging = new Tagging(options.propagate, jdk, instrumentation, transformer.swaps(), notices);
  }

  /** Loads the probe. */
  Tracer load() throws IOException, ReflectiveOperationException {
    HiptraceHooks.install(this);
    ProbeLibrary.load(WorkingFolder.resolve(options.out));
    String missing = HiptraceHooks.connect(options.annotateOnly());
    if (missing != null) {
      throw new IOException("this JVM lacks " + missing + "; use one that is built on HotSpot");
    }
    if (options.annotateOnly()) {
      HiptraceHooks.loadAnnotator();
    }
    allowsScopes = options.scopesEverywhere || !HiptraceHooks.isSetUpForJvmci();
    if (!allowsScopes) {
      notices.add(
          "this JVM is set up for JVMCI, with which an application may compile its own classes, so none is"
              + " changed: paths come from stack walks, and methods get no ranges unless scopes=on");
    }
    ExitHook.register(this);
    return this;
  }

  /** Opens the trace without waiting for the application's next native call. */
  void startEarly() {
    String error =
        options.preload == null ? null : HiptraceHooks.preload(options.preload.toString());
    if (error != null) {
      notices.warn(
          "cannot load preload=" + options.preload + " (" + error + "); going on without it.");
      return;
    }
    startSession();
    HiptraceHooks.discover();
  }

  @Override
  public void startSession() {
    starting.lock();
    try {
      if (session == null && failure == null && starting.getHoldCount() == 1) {
        session = new Session(options, jdk, instrumentation, transformer, notices);
      }
    } catch (IOException
        | ReflectiveOperationException
        | RuntimeException
        | LinkageError
        | VirtualMachineError e) {
      String reason = Messages.reason(e);
      failure =
          e instanceof IOException
              ? "cannot write "
                  + WorkingFolder.describe(WorkingFolder.resolve(options.out))
                  + " ("
                  + reason
                  + "); set out=DIR"
              : "cannot start (" + reason + ")";
      Messages.say(Messages.tracingIsOff(failure));
    } finally {
      starting.unlock();
    }
  }

  boolean allowsScopes() {
    return allowsScopes;
  }

  @Nullable Session session() {
    return session;
  }

  @Nullable String failure() {
    return failure;
  }

  void exit() {
    // A runtime that came and went unseen, in one native call, still leaves a trace that says so.
    HiptraceHooks.discover();
    Session open = session;
    if (open != null) {
      open.finish();
    }
  }

  @Override
  public void flush() {
    Session open = session;
    if (open != null) {
      open.flush();
    }
  }

  @Override
  public @Nullable String traceFolder() {
    startSession();
    Session open = session;
    return open == null ? null : open.folder().toString();
  }

  @Override
  public void finishTrace() {
    HiptraceHooks.discover();
    Session open = session;
    if (open != null) {
      open.stopAheadOfExit();
    }
  }

  @Override
  public boolean prepareTags() {
    if (failure == null) {
      startSession();
    }
    return session != null && tagging.prepare(true);
  }

  /** A span does not open the trace, as most JVMs with OpenTelemetry have no GPU. */
  @Override
  public void telemetryChanged(@Nullable Object context, Class<?> storage) {
    try {
      Optional<TelemetrySpans> spans = TelemetrySpans.of(storage);
      if (spans.isPresent() && tagging.prepare(session != null || transformer.hasSeenGpuCode())) {
        spans.get().follow(context);
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      notices.add("OpenTelemetry's ids could not be read: " + e);
    }
  }

  @Override
  public @Nullable String callerName() {
    return jdk.callerOf(ownClasses);
  }

  @Override
  public MethodHandle linked(
      MethodHandle handle, @Nullable Object symbol, Object descriptor, Object[] linkerOptions) {
    try {
      HandleWrapper wrapper = handles;
      if (wrapper == null) {
        wrapper = ProbeLibrary.handleWrapper();
        handles = wrapper;
      }
      return wrapper.wrap(handle, symbol, descriptor, linkerOptions);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      notices.add("a downcall handle of type " + handle.type() + " is not instrumented: " + e);
      return handle;
    }
  }
}
