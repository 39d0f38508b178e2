package dev.hiptrace.agent;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.agent.jdk.Jdk;
import dev.hiptrace.agent.learning.Retransformation;
import dev.hiptrace.agent.messages.Messages;
import dev.hiptrace.agent.messages.Notices;
import dev.hiptrace.agent.options.OptionException;
import dev.hiptrace.agent.options.Options;
import dev.hiptrace.agent.probe.ProbeLibrary;
import dev.hiptrace.agent.session.Session;
import dev.hiptrace.hooks.HiptraceHooks;
import dev.hiptrace.instrumentation.MethodPatterns;
import dev.hiptrace.instrumentation.Transformer;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * The agent in one JVM. It wakes in three steps, so that a JVM pays only for what it uses: at first
 * it only scans classes; native code brings in the probe; a GPU runtime or the API opens the trace.
 */
public final class Agent implements Transformer.Host {
  private static @Nullable Agent running;

  private final Options options;
  private final Instrumentation instrumentation;
  private final Transformer transformer;
  private final Notices notices = new Notices();
  private final SourceMaps sourceMaps = new SourceMaps(notices);
  private volatile @Nullable Tracer tracer;
  private @Nullable String failure;

  private Agent(Options options, Instrumentation instrumentation) {
    this.options = options;
    this.instrumentation = instrumentation;
    transformer =
        new Transformer(
            this, new MethodPatterns(options.include), new MethodPatterns(options.exclude));
  }

  /** {@code Premain} calls this and the next, on one thread at a time. */
  public static void premain(String arguments, Instrumentation instrumentation) {
    start(arguments, instrumentation, false);
  }

  public static void agentmain(String arguments, Instrumentation instrumentation) {
    if (AttachRequest.isOne(arguments)) {
      new AttachRequest(arguments).answer(instrumentation);
    } else {
      start(arguments, instrumentation, true);
    }
  }

  private static void start(String arguments, Instrumentation instrumentation, boolean attached) {
    if (running != null) {
      Messages.say("the agent is loaded twice; the options '" + arguments + "' are not used.");
    } else {
      try {
        launch(arguments, instrumentation, attached);
      } catch (OptionException e) {
        Messages.say(Messages.tracingIsOff(String.valueOf(e.getMessage())));
      }
    }
  }

  static @Nullable Agent running() {
    return running;
  }

  static Agent launch(String arguments, Instrumentation instrumentation, boolean attached)
      throws OptionException {
    Agent agent = new Agent(new Options(arguments), instrumentation);
    running = agent;
    agent.install(attached);
    return agent;
  }

  private void install(boolean attached) {
    instrumentation.addTransformer(transformer, true);
    for (Class<?> loaded : loadedEarlier(attached)) {
      if (transformer.mustPatch(loaded) || (attached && transformer.mayBeIncluded(loaded))) {
        Retransformation.run(
            instrumentation, transformer.swaps(), Collections.singletonList(loaded), notices);
      }
      // Only an AOT cache loads the launcher before the agents.
      if (!attached && loaded.getName().equals("sun.launcher.LauncherHelper")) {
        notices.add(
            "an AOT cache loaded classes before the agent started, so their @Traced and automatic ranges"
                + " may be missing; make the cache with -XX:-AOTClassLinking");
      }
    }
    if ((attached || options.preload != null) && loadProbe()) {
      requireNonNull(tracer).startEarly();
      Session session = requireNonNull(tracer).session();
      if (attached && session != null) {
        session.noteAttached();
      }
    }
  }

  /** At a JVM's start, an agent before this one may have loaded FFM's linker, or OpenTelemetry. */
  private Class<?>[] loadedEarlier(boolean attached) {
    if (attached) {
      return loadProbe() ? HiptraceHooks.loadedClasses() : new Class<?>[0];
    }
    return Jdk.release() >= Jdk.FIRST_WITH_LINKER
        ? instrumentation.getAllLoadedClasses()
        : Transformer.ofEarlierAgents();
  }

  @Override
  public boolean loadProbe() {
    return tracer != null || loadProbeOnce();
  }

  private synchronized boolean loadProbeOnce() {
    if (tracer == null && failure == null) {
      try {
        Jdk jdk = Jdk.running();
        ProbeLibrary.defineHooks(jdk, instrumentation);
        tracer = new Tracer(options, jdk, instrumentation, transformer, notices).load();
        sourceMaps.probeIsLoaded();
      } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
        failure = Messages.reason(e);
        Messages.say(Messages.tracingIsOff(failure));
      }
    }
    return tracer != null;
  }

  @Override
  public boolean allowsScopes() {
    Tracer loaded = loadProbe() ? tracer : null;
    return loaded != null && loaded.allowsScopes();
  }

  @Override
  public void classWillChange() {
    if (tracer != null) {
      HiptraceHooks.classWillChange();
    }
  }

  @Override
  public void mapInlinedLines(String className, String map) {
    sourceMaps.add(className, map);
  }

  /** Null while no native code has been seen, and if the probe could not be loaded. */
  @Nullable Tracer tracer() {
    return tracer;
  }

  synchronized @Nullable String failure() {
    return failure;
  }

  @Override
  public void notice(String text) {
    notices.add(text);
  }

  @Override
  public void warn(String text) {
    notices.warn(text);
  }

  @Override
  public void time(
      int method, String className, String methodName, String name, @Nullable String group) {
    HiptraceHooks.time(method, className, methodName, name, group);
  }
}
