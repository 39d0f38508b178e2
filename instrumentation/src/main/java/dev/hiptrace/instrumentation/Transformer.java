package dev.hiptrace.instrumentation;

import dev.hiptrace.hooks.HiptraceHooks;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Sees every class that the JVM loads, and changes the few that lead to a GPU. Until there is one,
 * it loads neither ByteBuddy nor the probe; nor does it use lambdas, whose first use is slow.
 */
public final class Transformer implements ClassFileTransformer {
  /** The agent. */
  public interface Host {
    /** Makes the hooks callable. Returns false if they are not, and never will be. */
    boolean loadProbe();

    /** Whether the application's classes may be changed. It loads the probe to find out. */
    boolean allowsScopes();

    /** A loaded class is about to get other code. */
    void classWillChange();

    /** As {@link HiptraceHooks#mapInlinedLines}, but it does not load the probe. */
    void mapInlinedLines(String className, String map);

    /** Tells the trace's readers. */
    void notice(String text);

    /** Tells the user too. */
    void warn(String text);

    /** As {@link HiptraceHooks#time}. */
    void time(int method, String className, String methodName, String name, @Nullable String group);
  }

  private static final Patch[] PATCHES = {
    new LinkerPatch(),
    new RecorderPatch(),
    new TelemetryPatch(TelemetryPatch.STORAGE),
    new TelemetryPatch(TelemetryPatch.STORAGE + TelemetryPatch.SCOPE),
    new TelemetryPatch(TelemetryPatch.AGENTS_STORAGE),
    new TelemetryPatch(TelemetryPatch.AGENTS_STORAGE + TelemetryPatch.SCOPE)
  };

  private static final List<String> API =
      Arrays.asList(
          "dev/hiptrace/Context",
          "dev/hiptrace/Hiptrace",
          "dev/hiptrace/Range",
          "dev/hiptrace/Traced");

  private final Host host;
  private final MethodPatterns included;
  private final Reach reach;
  private final LookAhead lookAhead = new LookAhead();
  private final HotSwaps swaps = new HotSwaps();
  private final ScopedMethods methods;
  private final MethodPatterns excluded;

  /** Classes whose native methods and method handles are taken to be a GPU's. */
  private final Set<String> nearGpu = ConcurrentHashMap.newKeySet();

  private volatile boolean hasSeenGpuCode;

  public Transformer(Host host, MethodPatterns included, MethodPatterns excluded) {
    this.host = host;
    reach = new Reach(host);
    methods = new ScopedMethods(host);
    this.included = included;
    this.excluded = excluded;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (name == null) {
      return null;
    }
    if (redefined != null) {
      host.classWillChange();
      if (!swaps.admit(redefined)) {
        // Only code that the JVM refuses stops a retransformation.
        return new byte[1];
      }
    }
    Patch patch = patchFor(name);
    try {
      if (patch != null) {
        return host.loadProbe() ? patch.apply(bytes) : null;
      }
      return loader != null && isApplication(loader, name)
          ? addScopes(loader, name, new ClassScan(bytes), redefined == null)
          : null;
    } catch (RuntimeException | LinkageError | StackOverflowError failure) {
      String text = Scopes.dotted(name) + " is not instrumented: " + reason(failure);
      if (patch != null) {
        host.warn(text + ". " + patch.loss + ".");
      } else {
        host.notice(text);
      }
      return null;
    }
  }

  private static @Nullable Patch patchFor(String name) {
    for (Patch patch : PATCHES) {
      if (patch.target.equals(name) && patch.fitsThisJdk()) {
        return patch;
      }
    }
    return null;
  }

  private static String reason(Throwable failure) {
    return failure.getClass().getName().startsWith("java.") || failure.getMessage() == null
        ? failure.toString()
        : failure.getMessage();
  }

  private static boolean isApplication(ClassLoader loader, String name) {
    // The agent's loader has the JDK's own for its parent.
    ClassLoader own = Transformer.class.getClassLoader();
    return !loader.equals(own)
        && !loader.equals(own.getParent())
        && ClassScan.isApplicationClass(name)
        && !API.contains(name);
  }

  private byte @Nullable [] addScopes(
      ClassLoader loader, String name, ClassScan scan, boolean isFirstLoad) {
    String inlinedLines = scan.inlinedLines();
    if (inlinedLines != null) {
      host.mapInlinedLines(name, inlinedLines);
    }
    if (scan.hasNativeMethods() && !host.loadProbe()) {
      return null;
    }
    if (scan.hasMain() && isFirstLoad && !nearGpu.contains(name)) {
      analyseAhead(lookAhead.from(name, scan, loader));
    }
    boolean isNearGpu = scan.namesGpu() || nearGpu.contains(name);
    if (isNearGpu) {
      hasSeenGpuCode = true;
    }
    boolean isWanted =
        isNearGpu || scan.hasTracedMethods() || included.mayMatch(name) || reach.concerns(scan);
    return isWanted && host.allowsScopes()
        ? new Scopes(reach, methods, included, excluded, host).apply(scan, isNearGpu)
        : null;
  }

  private void analyseAhead(Collection<ClassScan> scans) {
    if (scans.isEmpty()) {
      return;
    }
    List<ClassModel> models = new ArrayList<>();
    for (ClassScan scan : scans) {
      ClassModel model = new ClassModel(scan);
      models.add(model);
      nearGpu.add(model.name);
    }
    reach.analyse(models, true);
  }

  /** Whether some class that has been loaded, or that the main class leads to, names a GPU. */
  public boolean hasSeenGpuCode() {
    return hasSeenGpuCode || !nearGpu.isEmpty();
  }

  /** The classes to patch that an earlier agent has put on the boot class path. */
  public static Class<?>[] ofEarlierAgents() {
    String storage = TelemetryPatch.AGENTS_STORAGE.replace('/', '.');
    try {
      return new Class<?>[] {
        Class.forName(storage, false, null),
        Class.forName(storage.concat(TelemetryPatch.SCOPE), false, null)
      };
    } catch (ClassNotFoundException | LinkageError absent) {
      return new Class<?>[0];
    }
  }

  public HotSwaps swaps() {
    return swaps;
  }

  /** Whether a class that was loaded before the agent must be retransformed at once. */
  public boolean mustPatch(Class<?> loaded) {
    return patchFor(internal(loaded.getName())) != null;
  }

  /** Whether a class that was loaded before the agent may have methods that the user named. */
  public boolean mayBeIncluded(Class<?> loaded) {
    String name = internal(loaded.getName());
    return canScope(loaded)
        && included.mayMatch(name)
        && !excluded.matchesClass(name)
        && host.allowsScopes();
  }

  public boolean canScope(Class<?> loaded) {
    ClassLoader loader = loaded.getClassLoader();
    return loader != null && isApplication(loader, internal(loaded.getName()));
  }

  /** Notes that a method has led to a GPU. Returns whether retransforming gives it a new scope. */
  public boolean learn(String className, String method) {
    String owner = internal(className);
    return ClassScan.isApplicationClass(owner)
        && host.allowsScopes()
        && !excluded.matches(owner, method)
        && reach.add(owner, method)
        && !methods.contains(owner, method);
  }

  public boolean hasRanges(String className, String method) {
    return methods.hasRanges(internal(className), method);
  }

  /** Takes effect at once if the method has a scope, and else when it gets one. */
  public void giveRanges(String className, String method) {
    methods.learnCaller(internal(className), method);
  }

  private static String internal(String className) {
    return className.replace('.', '/');
  }
}
