package dev.hiptrace.hooks;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * What instrumented code calls. A method with a scope runs as
 *
 * <pre>{@code
 * HiptraceChain chain = chain();
 * long outer = outer(chain);
 * int range = open(METHOD);
 * try {
 *   at(chain, outer, SITE); // before the calls of each line
 *   ...
 * } finally {
 *   exit(chain, outer, range);
 * }
 * }</pre>
 *
 * <p>The chain is one word that the probe reads. Every store to it is absolute, so a frame that
 * misses its exit spoils nothing past the next store. The native methods are the probe's.
 */
public final class HiptraceHooks {
  public static final int MAX_METHODS = 1 << 15;

  /** From {@link #classify}: a function that reaches no GPU, and is left alone. */
  public static final int SYSTEM_FUNCTION = -1;

  /** From {@link #prepareCritical}. */
  public static final int NOT_TRACING = -1;

  // For count.
  static final int UNBALANCED_POP = 0;
  static final int ID_LEFT_OUT = 1;
  static final int CONTEXT_LEFT_OUT = 2;
  static final int CONTEXT_CUT = 3;
  static final int HAND_OVER_LEFT_OUT = 4;

  private static final long DEPTH_MASK = 0xfff;
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  /** The word after the chain, which the probe calls {@code awaited_api}. */
  private static final int AWAITED_API = Long.BYTES;

  private static final long RESULT_IS_WANTED = 1L << 32;

  /** A direct buffer would do, but its checks would be most of a scope's code. */
  private static final JdkUnsafe MEMORY = JdkUnsafe.getUnsafe();

  /** {@code Thread.getId} may be overridden. */
  private static final long THREAD_ID = threadIdOffset();

  private static final ThreadLocal<@Nullable HiptraceChain> CHAINS = new ThreadLocal<>();

  /**
   * By thread id, which is never used twice. The JIT shares one look-up here among all the scopes
   * that it inlines, as it cannot with a thread-local.
   */
  private static final int RECENT_SLOTS = 1 << 12;

  private static final @Nullable HiptraceChain[] RECENT = new HiptraceChain[RECENT_SLOTS];
  private static final boolean[] TIMED = new boolean[MAX_METHODS];

  private static volatile @Nullable HiptraceListener listener;
  private static volatile boolean hasTags;

  private HiptraceHooks() {}

  public static void install(HiptraceListener agent) {
    listener = agent;
  }

  private static long threadIdOffset() {
    try {
      return MEMORY.objectFieldOffset(Thread.class.getDeclaredField("tid"));
    } catch (NoSuchFieldException e) {
      throw new LinkageError("this JDK's threads have no field tid", e);
    }
  }

  static long threadId() {
    return MEMORY.getLong(Thread.currentThread(), THREAD_ID);
  }

  public static HiptraceChain chain() {
    long id = threadId();
    HiptraceChain chain = RECENT[(int) id & (RECENT_SLOTS - 1)];
    return chain != null && chain.threadId == id ? chain : findChain(id);
  }

  private static HiptraceChain findChain(long threadId) {
    HiptraceChain chain = CHAINS.get();
    if (chain == null) {
      chain = new HiptraceChain(threadId, chainAddress());
      CHAINS.set(chain);
    }
    // A thread that is attaching itself has no id yet.
    if (chain.threadId != 0) {
      RECENT[(int) threadId & (RECENT_SLOTS - 1)] = chain;
    }
    return chain;
  }

  public static long outer(HiptraceChain chain) {
    return MEMORY.getLong(null, chain.address);
  }

  public static int open(int method) {
    return TIMED[method] ? openRange(method) : 0;
  }

  /**
   * Each scope waits for the one outside it, so little is done to {@code outer}. The site is a
   * constant, which the JIT scrambles ahead of time.
   */
  public static void at(HiptraceChain chain, long outer, int site) {
    long spread = site * GOLDEN_RATIO;
    long step = ((spread ^ (spread >>> 29)) * GOLDEN_RATIO & ~DEPTH_MASK) + 1;
    long turned = (outer << 29 | outer >>> 35) & ~DEPTH_MASK;
    MEMORY.putLong(null, chain.address, outer + step + turned);
  }

  public static void exit(HiptraceChain chain, long outer, int range) {
    MEMORY.putLong(null, chain.address, outer);
    if (range != 0) {
      close(range);
    }
  }

  /** HIP does not pass a call's result to its tracer, so Java brackets a direct call with these. */
  public static void beforeHipCall(int api) {
    MEMORY.putLong(null, chain().address + AWAITED_API, api);
  }

  public static int afterHipCall(int result) {
    long address = chain().address + AWAITED_API;
    long awaited = MEMORY.getLong(null, address);
    MEMORY.putLong(null, address, 0);
    if (awaited >= RESULT_IS_WANTED) {
      deliver(result);
    } else if (result != 0 && awaited != 0) {
      recordUnseen((int) awaited, result);
    }
    return result;
  }

  /** Gives a method ranges from now on. With a group, even an empty one, each is written. */
  public static void time(
      int method, String className, String methodName, String name, @Nullable String group) {
    if (!TIMED[method]) {
      defineMethod(method, className, methodName, name, group);
      TIMED[method] = true;
    }
  }

  public static MethodHandle linked(
      MethodHandle handle, @Nullable Object symbol, Object descriptor, Object[] options) {
    return agent().linked(handle, symbol, descriptor, options);
  }

  /** Takes the place of the store by which OpenTelemetry makes a context current. */
  public static void setTelemetry(
      ThreadLocal<@Nullable Object> current, @Nullable Object context, Class<?> storage) {
    current.set(context);
    agent().telemetryChanged(context, storage);
  }

  /** The probe calls this. */
  public static void startSession() {
    agent().startSession();
  }

  private static HiptraceListener agent() {
    return requireNonNull(listener);
  }

  // The Spark plugin finds these two by name.

  public static @Nullable String traceFolder() {
    return agent().traceFolder();
  }

  public static void finishTrace() {
    agent().finishTrace();
  }

  // The bodies of Recorder's methods.

  public static @Nullable String callerName() {
    return agent().callerName();
  }

  public static void flush() {
    agent().flush();
  }

  public static @Nullable Object openContext(@Nullable String key, @Nullable String value) {
    return hasTags() ? HiptraceTagStack.current().openContext(key, value) : null;
  }

  public static void closeContext(@Nullable Object token) {
    if (token != null) {
      HiptraceTagStack.current().closeContext(token);
    }
  }

  public static void pushExternalId(long id) {
    if (hasTags()) {
      HiptraceTagStack.current().pushId(id);
    }
  }

  public static void popExternalId() {
    if (hasTags()) {
      HiptraceTagStack.current().popId();
    }
  }

  /** The classes that keep tags are not defined until they are needed. */
  private static boolean hasTags() {
    if (!hasTags && agent().prepareTags()) {
      hasTags = true;
    }
    return hasTags;
  }

  public static native long push(@Nullable String name, @Nullable String group);

  public static native void pop();

  public static native void close(long token);

  public static native long start(@Nullable String name, @Nullable String group);

  public static native void stop(long rangeId);

  public static native void mark(@Nullable String name);

  public static native void pause();

  public static native void resume();

  // For the agent.

  /** Gives this thread OpenTelemetry's ids, or none. The classes that keep tags must be defined. */
  public static void setSpan(@Nullable String traceId, @Nullable String spanId) {
    HiptraceTagStack.current().setSpan(traceId, spanId);
  }

  /** Returns what the JVM lacks, or null. */
  public static @Nullable String connect(boolean annotateOnly) {
    // The probe stands in for a native method of the JDK, of which the JVM warns unless its caller
    // is in java.base.
    return connectProbe(annotateOnly);
  }

  /** Gives the agent's {@code JniBridge} its native methods. */
  public static native void registerBridge(Class<?> bridge);

  /**
   * As {@code Instrumentation.getAllLoadedClasses}, of which {@code -Xcheck:jni} warns on old JDKs.
   */
  public static native Class<?>[] loadedClasses();

  /** Some agent, or a debugger, is about to redefine a class. */
  public static native void classWillChange();

  /** Whether the user has given {@code -XX:+EnableJVMCI}. */
  public static native boolean isSetUpForJvmci();

  /**
   * Takes a class's internal name, and the part of its source map that has the call sites of
   * inlined code.
   */
  public static native void mapInlinedLines(String className, String map);

  /** Loads a library. Returns why it could not, or null. */
  public static native @Nullable String preload(String path);

  /** Loads a library that a vendor's tool reads ranges from, if there is one. */
  public static native void loadAnnotator();

  /** Hooks the vendors' libraries that have been loaded since the last call. */
  public static native void discover();

  /** Returns HIP's id for a function, {@link #SYSTEM_FUNCTION}, or else zero. */
  public static native int classify(long function);

  /** Returns the function to call in place of this one. */
  public static native long redirect(long function);

  /** Whether downcalls need {@link #beginAnnotated} and {@link #endAnnotated} around them. */
  public static native boolean annotates();

  public static native void beginAnnotated(long function);

  public static native void endAnnotated();

  /**
   * Does what the probe cannot do inside a critical downcall. Returns one if this function has ever
   * reached a GPU, zero if not, or {@link #NOT_TRACING}.
   */
  public static native int prepareCritical(long function);

  /** Returns where this thread's context now lies, with room for so many chars; or else zero. */
  static native long reserveContext(int chars);

  /** Records that the tags which this thread shows have been open since a {@code nanoTime}. */
  static native void recordSpan(long beginNs, boolean isHandedOver);

  /** Records that they were open on some thread a while ago. */
  static native void recordEarlierSpan(
      long beginNs, long endNs, long threadId, String threadName, boolean isVirtual);

  /** Counts one anomaly in the trace. */
  static native void count(int what);

  private static native void deliver(int result);

  /** Records a HIP call that failed before it came to HIP's tracer hook. */
  private static native void recordUnseen(int api, int result);

  private static native @Nullable String connectProbe(boolean annotateOnly);

  private static native long chainAddress();

  private static native int openRange(int method);

  private static native void defineMethod(
      int method, String className, String methodName, String name, @Nullable String group);
}
