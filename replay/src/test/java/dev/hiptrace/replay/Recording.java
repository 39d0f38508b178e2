package dev.hiptrace.replay;

import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.Migration;
import dev.hiptrace.trace.TraceBuilder;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.DeviceEvent;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.RecordKind;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Acts out a GPU program into a real trace, with times that a test can work out on paper. */
public final class Recording implements AutoCloseable {
  public static final long START_NS = 1_000_000_000;
  public static final long US = 1000;
  public static final long MS = 1000 * US;
  public static final long MIB = 1 << 20;

  /** Each call takes this long unless it waits. */
  public static final long CALL_NS = 2 * US;

  /** A sample of a device's counters lasts this long. */
  public static final long COUNTER_NS = 200 * US;

  public final TraceBuilder trace;
  private final Map<String, Long> signatures = new HashMap<>();
  private final Map<String, Long> names = new HashMap<>();
  private final long[] context;
  private final long[] gpuFreeNs = new long[8];
  private long nowNs = START_NS;
  private long correlationId;
  private long nextHandle = 0x7f00_0000_0000L;
  private long stream;
  private long[] shape = {8, 2, 1, 64, 1, 1};
  private long blocksPerUnit;
  private long registers;
  private long sharedBytes;
  private String launchSignature = "hipModuleLaunchKernel launch stream:stream";

  public Recording(Path folder) throws IOException {
    this(folder, 42);
  }

  /** Device 0 gets these properties too, as keys and values. */
  public Recording(Path folder, long pid, String... deviceProperties) throws IOException {
    trace = new TraceBuilder(folder, pid);
    trace.status(StatusWord.START_NS, START_NS);
    trace.status(StatusWord.WINDOW_BEGIN_NS, START_NS);
    trace.properties(DefinitionKind.PROCESS, "tracedToExit", "true");
    Stream<String> usual =
        Stream.of("ordinal", "0", "name", "Test GPU", "memoryBytes", "" + (1L << 34));
    trace.properties(
        DefinitionKind.DEVICE,
        Stream.concat(usual, Stream.of(deviceProperties)).toArray(String[]::new));
    context = trace.fields(0, 0, 0);
    device(0);
    at("app.Main.main:3");
  }

  /** On a GPU with 100 units of 2,048 threads, warps of 32, and DRAM of 2,000 GB/s. */
  public static Recording onKnownGpu(Path folder, long pid) throws IOException {
    String properties =
        "pciAddress 0000:17:00.0 computeUnits 100 warpSize 32 threadsPerUnit 2048"
            + " dramBytesPerSecond 2000000000000";
    return new Recording(folder, pid, properties.split(" ", -1));
  }

  public Recording simulated() {
    trace.properties(
        DefinitionKind.RUNTIME, "name", "HIP", "version", "6.3.3", "simulated", "true");
    return this;
  }

  public Recording launchingWith(String function) {
    launchSignature = function + " launch stream:stream";
    return this;
  }

  /** Later calls come from these frames, through a binding class. */
  public Recording at(String... frames) {
    return at(path(frames));
  }

  public Recording at(long path) {
    return with(Field.PATH, path);
  }

  public long path(String... frames) {
    return trace.path(
        Stream.concat(Stream.of(frames), Stream.of("app.Hip.call:9")).toArray(String[]::new));
  }

  public Recording thread(long id, String name) {
    return with(Field.THREAD_ID, id).with(Field.THREAD_NAME, name(name));
  }

  /** Later calls are a native worker's, for the Java thread that waits at the current path. */
  public Recording worker(String name) {
    return thread(-77, name).flag(Flag.PATH_EXACT, false).flag(Flag.FOR_WAITING_THREAD, true);
  }

  public Recording mainThread() {
    return thread(1, "main").flag(Flag.PATH_EXACT, true).flag(Flag.FOR_WAITING_THREAD, false);
  }

  public Recording device(int ordinal) {
    return with(Field.DEVICE, ordinal + 1L);
  }

  public Recording stream(long handle) {
    stream = handle;
    return this;
  }

  /** Of later launches. */
  public Recording shape(long blocks, long blockThreads, long blocksPerUnit) {
    shape = new long[] {blocks, 1, 1, blockThreads, 1, 1};
    this.blocksPerUnit = blocksPerUnit;
    return this;
  }

  /** Of later launches. */
  public Recording using(long registers, long sharedBytes) {
    this.registers = registers;
    this.sharedBytes = sharedBytes;
    return this;
  }

  public Recording inRanges(String... ranges) {
    return with(Field.RANGES, trace.ranges(ranges));
  }

  public Recording externalId(long id) {
    return flag(Flag.HAS_EXTERNAL_ID, true).with(Field.EXTERNAL_ID, id);
  }

  public Recording flag(Flag flag, boolean on) {
    return with(
        Field.FLAGS, on ? context[Field.FLAGS] | flag.bit() : context[Field.FLAGS] & ~flag.bit());
  }

  private Recording with(int field, long value) {
    context[field] = value;
    return this;
  }

  public long now() {
    return nowNs;
  }

  public void pass(long ns) {
    nowNs += ns;
  }

  public long name(String text) {
    return names.computeIfAbsent(text, trace::name);
  }

  public long[] fields(long beginNs, long durationNs) {
    long[] fields = context.clone();
    fields[Field.BEGIN_NS] = beginNs;
    fields[Field.DURATION_NS] = durationNs;
    return fields;
  }

  public long[] call(
      String signature, long durationNs, Consumer<long[]> details, long... arguments) {
    long[] fields = fields(nowNs, durationNs);
    fields[Field.CORRELATION_ID] = ++correlationId;
    System.arraycopy(arguments, 0, fields, Field.CALL_ARGUMENTS, arguments.length);
    details.accept(fields);
    trace.call(signatures.computeIfAbsent(signature, trace::signature), fields);
    nowNs += durationNs;
    return fields;
  }

  public void call(String signature, long... arguments) {
    call(signature, CALL_NS, _ -> {}, arguments);
  }

  /** Makes a handle with a function whose first parameter returns it. */
  public long create(String signature, long argument) {
    nextHandle += 0x1000;
    call(signature, nextHandle, argument);
    return nextHandle;
  }

  public long malloc(long bytes) {
    return create("hipMalloc allocate *handle:ptr size:size", bytes);
  }

  public void free(long pointer) {
    call("hipFree free handle:ptr", pointer);
  }

  /** A launch whose op never comes. */
  public long[] launchOnly(String kernel) {
    Consumer<long[]> details =
        fields -> {
          fields[Field.NAME] = name(kernel);
          fields[Field.FLAGS] |= Flag.AWAITS_OP.bit();
        };
    return call(launchSignature, CALL_NS, details, stream);
  }

  public void launch(String kernel, long durationNs) {
    long[] op = op(launchOnly(kernel), launchSignature, GpuOp.Kind.KERNEL, durationNs);
    System.arraycopy(shape, 0, op, Field.OP_GRID, shape.length);
    op[Field.OP_BLOCKS_PER_UNIT] = blocksPerUnit;
    op[Field.OP_REGISTERS] = registers;
    op[Field.OP_SHARED_BYTES] = sharedBytes;
    trace.add(RecordKind.OP, op);
  }

  /** Launches a graph whose kernels were captured at these paths, one each. */
  public void launchGraph(String kernel, long durationNs, long... capturePaths) {
    String signature = "hipGraphLaunch graph_launch graph";
    long[] call = call(signature, CALL_NS, fields -> fields[Field.FLAGS] |= Flag.AWAITS_OP.bit());
    for (long capturePath : capturePaths) {
      long[] op = op(call, signature, GpuOp.Kind.KERNEL, durationNs);
      op[Field.NAME] = name(kernel);
      op[Field.OP_CAPTURE_PATH] = capturePath;
      op[Field.FLAGS] |= Flag.CAPTURE_PATH_EXACT.bit();
      trace.add(RecordKind.OP, op);
    }
  }

  /** Copies at 10 GB/s. A copy that is not asynchronous waits for the GPU. */
  public void copy(Direction direction, long bytes, Flag memory, boolean async) {
    String signature = (async ? "hipMemcpyAsync copy async" : "hipMemcpy copy") + " size:sizeBytes";
    long durationNs = bytes / 10;
    long waitNs = Math.max(0, gpuFreeNs[device()] - nowNs - CALL_NS) + durationNs;
    Consumer<long[]> details =
        fields -> {
          fields[Field.DIRECTION] = direction.ordinal() + 1L;
          fields[Field.FLAGS] |= Flag.AWAITS_OP.bit() | memory.bit();
        };
    long[] call = call(signature, CALL_NS + (async ? 0 : waitNs), details, bytes);
    long[] op = op(call, signature, GpuOp.Kind.COPY, durationNs);
    op[Field.OP_BYTES] = bytes;
    trace.add(RecordKind.OP, op);
  }

  private long[] op(long[] call, String signature, GpuOp.Kind kind, long durationNs) {
    long[] op = call.clone();
    op[Field.BEGIN_NS] = Math.max(call[Field.BEGIN_NS] + CALL_NS, gpuFreeNs[device()]);
    op[Field.DURATION_NS] = durationNs;
    op[Field.OP_KIND] = kind.ordinal();
    op[Field.OP_DELAY_NS] = op[Field.BEGIN_NS] - call[Field.BEGIN_NS];
    op[Field.OP_SIGNATURE] = signatures.get(signature);
    op[Field.OP_STREAM] = stream;
    gpuFreeNs[device()] = op[Field.BEGIN_NS] + durationNs;
    return op;
  }

  /** An op with no call, at any time. */
  public void bareKernel(long beginNs, long durationNs) {
    long[] fields = new long[context.length];
    fields[Field.BEGIN_NS] = beginNs;
    fields[Field.DURATION_NS] = durationNs;
    fields[Field.DEVICE] = context[Field.DEVICE];
    trace.add(RecordKind.OP, fields);
  }

  public void sync() {
    call("hipDeviceSynchronize sync", Math.max(CALL_NS, gpuFreeNs[device()] - nowNs), _ -> {});
  }

  private int device() {
    return (int) context[Field.DEVICE] - 1;
  }

  /** Ends a range now. */
  public void range(String name, long beginNs) {
    long[] fields = fields(beginNs, nowNs - beginNs);
    fields[Field.NAME] = name(name);
    trace.add(RecordKind.RANGE, fields);
  }

  public void mark(String name) {
    long[] fields = fields(nowNs, 0);
    fields[Field.NAME] = name(name);
    trace.add(RecordKind.MARK, fields);
  }

  public void jvmPause(JvmPause.Cause cause, long durationNs) {
    long[] fields = fields(nowNs, durationNs);
    fields[Field.PAUSE_CAUSE] = cause.ordinal();
    trace.add(RecordKind.JVM_PAUSE, fields);
    nowNs += durationNs;
  }

  /** The current thread, which feeds a GPU, spends this long at the current path. */
  public void spend(HostSample.State state, long durationNs) {
    nowNs += durationNs;
    sample(state, durationNs, _ -> {});
  }

  /** As {@link #spend}, waiting for a lock of this class. */
  public void block(HostSample.State state, String lock, long durationNs) {
    nowNs += durationNs;
    sample(state, durationNs, fields -> fields[Field.NAME] = name(lock));
  }

  /** Samples the current thread now, for the time before. No time passes. */
  public void sample(HostSample.State state, long weightNs, Consumer<long[]> details) {
    long[] fields = fields(nowNs, 0);
    fields[Field.FLAGS] |= Flag.FEEDS_GPU.bit();
    fields[Field.HOST_STATE] = state.ordinal();
    fields[Field.HOST_WEIGHT_NS] = weightNs;
    details.accept(fields);
    trace.add(RecordKind.HOST_SAMPLE, fields);
  }

  /**
   * Samples the current device's counters, without a break, over this time. The percentages are in
   * the order of {@code CounterSample.Unit}. Each sample has 2,000 bytes read over PCIe and 1,000
   * written.
   */
  public void counters(long beginNs, long endNs, int... percentages) {
    for (long ns = beginNs; ns + COUNTER_NS <= endNs; ns += COUNTER_NS) {
      long[] fields = deviceEvent(DeviceEvent.COUNTERS, ns, COUNTER_NS);
      for (int i = 0; i < percentages.length; i++) {
        fields[Field.COUNTER_SHARES + i] = 100L * percentages[i];
      }
      fields[Field.COUNTER_PCIE_READ_BYTES] = 2000;
      fields[Field.COUNTER_PCIE_WRITE_BYTES] = 1000;
      trace.add(RecordKind.DEVICE_EVENT, fields);
    }
  }

  /** On the current device. No time passes. */
  public void migration(
      Migration.Kind kind, long beginNs, long durationNs, long bytes, long faults) {
    long[] fields = deviceEvent(DeviceEvent.MIGRATION, beginNs, durationNs);
    fields[Field.MIGRATION_KIND] = kind.ordinal();
    fields[Field.MIGRATION_BYTES] = bytes;
    fields[Field.MIGRATION_FAULTS] = faults;
    trace.add(RecordKind.DEVICE_EVENT, fields);
  }

  private long[] deviceEvent(DeviceEvent kind, long beginNs, long durationNs) {
    long[] fields = new long[context.length];
    fields[Field.BEGIN_NS] = beginNs;
    fields[Field.DURATION_NS] = durationNs;
    fields[Field.DEVICE] = context[Field.DEVICE];
    fields[Field.EVENT_KIND] = kind.ordinal();
    return fields;
  }

  /** Closes the first window, and opens another later. */
  public void pauseTracing(long durationNs) {
    trace.add(RecordKind.WINDOW, fields(START_NS, nowNs - START_NS));
    nowNs += durationNs;
    trace.status(StatusWord.WINDOW_BEGIN_NS, nowNs);
  }

  @Override
  public void close() throws IOException {
    trace.status(
        StatusWord.LAST_SEEN_NS, Math.max(nowNs, LongStream.of(gpuFreeNs).max().orElseThrow()));
    trace.close();
  }
}
