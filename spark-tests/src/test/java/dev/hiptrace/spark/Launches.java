package dev.hiptrace.spark;

import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.TraceBuilder;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.RecordKind;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Builds an executor's trace: launches on a few threads, with correlation ids from 1 up. */
final class Launches implements AutoCloseable {
  static final long KERNEL_NS = 700;
  private static final int THREADS = 3;

  final Path folder;
  final TraceBuilder trace;
  private final long startNs;
  private final long signature;
  private long count;

  Launches(Path folder, long pid, long startNs, long epochOffsetNs) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.startNs = startNs;
    trace = new TraceBuilder(folder, pid);
    trace.properties(DefinitionKind.PROCESS, "epochOffsetNs", Long.toString(epochOffsetNs));
    trace.properties(DefinitionKind.DEVICE, "runtime", "HIP", "ordinal", "0", "name", "MI210");
    trace.status(StatusWord.START_NS, startNs);
    signature = trace.signature("hipModuleLaunchKernel launch runtime=hip async stream:stream");
  }

  long count() {
    return count;
  }

  /** Each launch is two records, a call and an op. */
  void add(String kernel, int launches) {
    long path = trace.path("com.acme.Job.run:7", "com.acme.Model.score:88");
    long name = trace.name(kernel);
    long[] shared = trace.fields(0, 300, path);
    shared[Field.DEVICE] = 1;
    shared[Field.RANGES] = trace.ranges("batch");
    for (int i = 0; i < launches; i++) {
      trace.ring((int) (++count % THREADS));
      long[] call = shared.clone();
      call[Field.BEGIN_NS] = nowNs();
      call[Field.CORRELATION_ID] = count;
      trace.call(signature, call);
      long[] op = call.clone();
      op[Field.DURATION_NS] = KERNEL_NS;
      op[Field.OP_KIND] = GpuOp.Kind.KERNEL.ordinal();
      op[Field.OP_SIGNATURE] = signature;
      op[Field.NAME] = name;
      trace.add(RecordKind.OP, op);
    }
  }

  private long nowNs() {
    return startNs + 1000 * count;
  }

  /** Leaves the folder as a running process has it after a pass of its drain. */
  void drain() throws IOException {
    for (int thread = 0; thread < THREADS; thread++) {
      trace.ring(thread);
      trace.seal();
    }
    ByteBuffer status = Layout.buffer(Layout.STATUS_BYTES);
    status.putLong(StatusWord.MAGIC.offset(), Layout.MAGIC);
    status.putLong(StatusWord.VERSION.offset(), Layout.VERSION);
    status.putLong(StatusWord.CHUNKS.offset(), THREADS);
    status.putLong(StatusWord.RECORDS_QUEUED.offset(), 2 * count);
    byte[] bytes = new byte[Layout.STATUS_BYTES];
    status.get(bytes);
    Files.write(folder.resolve(Layout.STATUS_FILE), bytes);
  }

  @Override
  public void close() throws IOException {
    trace.status(StatusWord.LAST_SEEN_NS, nowNs() + 1000);
    trace.close();
  }
}
