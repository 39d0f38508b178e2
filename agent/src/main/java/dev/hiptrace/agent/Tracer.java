package dev.hiptrace.agent;

import dev.hiptrace.agent.options.Options;
import dev.hiptrace.agent.probe.Downcalls;
import dev.hiptrace.agent.probe.ProbeLibrary;
import dev.hiptrace.agent.session.Learner;
import dev.hiptrace.agent.session.Session;
import dev.hiptrace.hooks.HiptraceHooks;
import dev.hiptrace.hooks.HiptraceListener;
import dev.hiptrace.instrumentation.Transformer;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The agent once the probe is loaded: it answers the hooks, and opens the trace when asked. */
final class Tracer implements HiptraceListener {
  private final Options options;
  private final Instrumentation instrumentation;
  private final Transformer transformer;
  private final Notices notices;
  private final Transformer.Host host;

  /** Unlike a monitor, it does not pin a virtual thread on JDK 22 and 23. */
  private final ReentrantLock starting = new ReentrantLock();

  private volatile @Nullable Session session;
  private volatile @Nullable String failure;

  private Tracer(
      Options options,
      Instrumentation instrumentation,
      Transformer transformer,
      Notices notices,
      Transformer.Host host) {
    this.options = options;
    this.instrumentation = instrumentation;
    this.transformer = transformer;
    this.notices = notices;
    this.host = host;
  }

  static Tracer load(
      Options options,
      Instrumentation instrumentation,
      Transformer transformer,
      Notices notices,
      Transformer.Host host)
      throws IOException, ReflectiveOperationException {
    Tracer tracer = new Tracer(options, instrumentation, transformer, notices, host);
    HiptraceHooks.install(tracer);
    ProbeLibrary.load(options.out);
    String missing = HiptraceHooks.connect(options.annotateOnly());
    if (missing != null) {
      throw new IOException("this JVM lacks " + missing + "; use one that is built on HotSpot");
    }
    if (options.annotateOnly()) {
      HiptraceHooks.loadAnnotator();
    }
    ExitHook.register(tracer);
    return tracer;
  }

  /** Opens the trace without waiting for the application's next native call. */
  void startEarly() {
    String error =
        options.preload == null ? null : HiptraceHooks.preload(options.preload.toString());
    if (error != null) {
      host.warn(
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
        session =
            new Session(
                options, instrumentation, notices, new Learner(instrumentation, transformer, host));
      }
    } catch (IOException | RuntimeException | LinkageError | VirtualMachineError e) {
      String reason = Messages.reason(e);
      failure =
          e instanceof IOException
              ? "cannot write " + options.out.toAbsolutePath() + " (" + reason + "); set out=DIR"
              : "cannot start (" + reason + ")";
      Messages.say(Messages.tracingIsOff(failure));
    } finally {
      starting.unlock();
    }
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
  public @Nullable String callerName() {
    return StackWalker.getInstance()
        .walk(frames -> frames.dropWhile(Tracer::isOurs).findFirst())
        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
        .orElse(null);
  }

  private static boolean isOurs(StackWalker.StackFrame frame) {
    String name = frame.getClassName();
    return name.equals(Tracer.class.getName())
        || name.equals(HiptraceHooks.class.getName())
        || name.equals("dev.hiptrace.Recorder")
        || name.equals("dev.hiptrace.Hiptrace");
  }

  @Override
  public MethodHandle linked(
      MethodHandle handle, @Nullable Object symbol, Object descriptor, Object[] linkerOptions) {
    if (ProbeLibrary.isLinking()) {
      return handle;
    }
    try {
      return Downcalls.wrap(
          handle,
          (MemorySegment) symbol,
          (FunctionDescriptor) descriptor,
          (Linker.Option[]) linkerOptions);
    } catch (RuntimeException | LinkageError e) {
      notices.add("a downcall handle of type " + handle.type() + " is not instrumented: " + e);
      return handle;
    }
  }
}
