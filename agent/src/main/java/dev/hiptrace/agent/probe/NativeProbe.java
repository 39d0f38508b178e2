package dev.hiptrace.agent.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.agent.options.Options;
import dev.hiptrace.hooks.HiptraceHooks;
import dev.hiptrace.trace.encoding.ChunkWord;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The probe's functions in {@code entry/exports.c}. */
final class NativeProbe implements Probe {
  private final Bridge bridge;

  NativeProbe(Bridge bridge) {
    this.bridge = bridge;
  }

  @Override
  public void open(Path folder, Options options) throws IOException {
    bridge.call("configure", settings(options));
    bridge.call("select_apis", text(String.join(" ", options.api)));
    if (options.cupti != null) {
      bridge.call("name_cupti", text(options.cupti.toString()));
    }
    long error = bridge.call("open", text(folder.toString()));
    if (error != 0) {
      byte[] reason = new byte[(int) call("text_length", error)];
      bridge.memory(error, reason.length).get(reason);
      throw new IOException(new String(reason, UTF_8).toLowerCase(Locale.ROOT));
    }
  }

  @Override
  public boolean isOpen() {
    return call("is_open", 0) != 0;
  }

  @Override
  public void fail(String reason) {
    bridge.call("fail", text(reason));
  }

  @Override
  public void notice(String text) {
    bridge.call("notice", text(text));
  }

  @Override
  public void defineProcess(List<String> keysAndValues) {
    bridge.call("define_process", text(String.join("\0", keysAndValues)));
  }

  @Override
  public long pid() {
    return call("pid", 0);
  }

  @Override
  public long nowNs() {
    return call("now_ns", 0);
  }

  @Override
  public long epochOffsetNs() {
    return call("epoch_offset_ns", 0);
  }

  @Override
  public long status(StatusWord word) {
    return call("status", word.ordinal());
  }

  @Override
  public void setStatus(StatusWord word, long value) {
    bridge.call("set_status", word.ordinal(), value);
  }

  @Override
  public ByteBuffer chunks() {
    return bridge.memory(call("chunks", 0), Layout.MAX_CHUNKS * Layout.CHUNK_BYTES);
  }

  @Override
  public int chunksUsed() {
    return (int) call("extent", 0);
  }

  @Override
  public long chunkWord(int chunk, ChunkWord word) {
    return bridge.call("chunk_word", chunk, word.ordinal());
  }

  @Override
  public void release(int chunk) {
    call("release", chunk);
  }

  @Override
  public void tick() {
    HiptraceHooks.discover();
    call("tick", 0);
  }

  @Override
  public void setTracing(boolean on) {
    call("set_tracing", word(on));
  }

  @Override
  public void hold(boolean held) {
    call("hold", word(held));
  }

  @Override
  public long flush(Duration timeout) {
    return call("flush", timeout.toNanos());
  }

  @Override
  public void closeRanges() {
    call("close_ranges", 0);
  }

  @Override
  public boolean isCompiling() {
    return call("is_compiling", 0) != 0;
  }

  @Override
  public int gpuPath(int index) {
    return (int) call("gpu_path", index);
  }

  @Override
  public long strain() {
    return call("strain", 0);
  }

  @Override
  public void setClassesChanging(boolean changing) {
    call("set_classes_changing", word(changing));
  }

  @Override
  public void jvmPause(int cause, long beginNs, long durationNs, long threadId, String detail) {
    bridge.call(
        "jvm_pause", structure(new long[] {cause, beginNs, durationNs, threadId}, text(detail)));
  }

  /** The members of {@code Settings}, in {@code base/settings.h}. */
  private static byte[] settings(Options options) {
    boolean records = !options.annotateOnly();
    long[] members = {
      word(options.annotateOnly()),
      Arrays.asList("auto", "all", "off").indexOf(options.stacks),
      word(records && options.domains.contains("api")),
      word(records && options.domains.contains("ops")),
      word(options.domains.contains("ranges")),
      word(options.waitWhenFull),
      options.bufferBytes / Layout.CHUNK_BYTES,
      word(!options.jvmEvents.equals("off")),
      word(options.pcSampling),
      word(records && options.samples),
      word(records && options.counters),
      word(records && options.syncLaunches)
    };
    return structure(members, new byte[0]);
  }

  private static byte[] structure(long[] words, byte[] tail) {
    ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES + tail.length);
    bytes.order(ByteOrder.nativeOrder());
    for (long word : words) {
      bytes.putLong(word);
    }
    bytes.put(tail);
    return bytes.array();
  }

  private static long word(boolean value) {
    return value ? 1 : 0;
  }

  private static byte[] text(String text) {
    return (text + "\0").getBytes(UTF_8);
  }

  private long call(String function, long argument) {
    return bridge.call(function, argument, 0);
  }
}
