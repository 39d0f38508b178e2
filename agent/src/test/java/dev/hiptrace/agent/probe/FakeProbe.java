package dev.hiptrace.agent.probe;

import dev.hiptrace.agent.options.Options;
import dev.hiptrace.trace.encoding.ChunkWord;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.StatusWord;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Rings and status words in the heap, and a log of what the probe is told. */
public final class FakeProbe implements Probe {
  private static final int CHUNKS = 4;

  public final List<String> log = new ArrayList<>();
  public boolean compiling;

  private final FakeClock clock;
  private final ByteBuffer chunks = Layout.buffer(CHUNKS * Layout.CHUNK_BYTES);
  private final Map<StatusWord, Long> status = new EnumMap<>(StatusWord.class);
  private boolean open = true;

  public FakeProbe(FakeClock clock) {
    this.clock = clock;
  }

  /** Gives a chunk records of one byte each. */
  public void fill(int chunk, long sequence, int records, boolean sealed) {
    chunks.putLong(offset(chunk, ChunkWord.SEQUENCE), sequence);
    chunks.putLong(offset(chunk, ChunkWord.PROGRESS), ((long) records << 32) | records);
    chunks.putLong(offset(chunk, ChunkWord.SEALED), sealed ? 1 : 0);
  }

  private static int offset(int chunk, ChunkWord word) {
    return chunk * Layout.CHUNK_BYTES + word.offset();
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void fail(String reason) {
    open = false;
    log.add("fail " + reason);
  }

  @Override
  public void notice(String text) {
    log.add("notice " + text);
  }

  @Override
  public long nowNs() {
    return clock.nanoTime();
  }

  @Override
  public long status(StatusWord word) {
    return status.getOrDefault(word, 0L);
  }

  @Override
  public void setStatus(StatusWord word, long value) {
    status.put(word, value);
  }

  @Override
  public ByteBuffer chunks() {
    return chunks.duplicate();
  }

  @Override
  public int chunksUsed() {
    return CHUNKS;
  }

  @Override
  public long chunkWord(int chunk, ChunkWord word) {
    return chunks.getLong(offset(chunk, word));
  }

  @Override
  public void release(int chunk) {
    fill(chunk, 0, 0, false);
    log.add("release " + chunk);
  }

  @Override
  public void tick() {
    log.add("tick at " + clock.milliseconds());
  }

  @Override
  public void setTracing(boolean on) {
    log.add((on ? "on at " : "off at ") + clock.milliseconds());
  }

  @Override
  public boolean isCompiling() {
    return compiling;
  }

  @Override
  public void open(Path folder, Options options) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void defineProcess(List<String> keysAndValues) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long pid() {
    throw new UnsupportedOperationException();
  }

  @Override
  public long epochOffsetNs() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void hold(boolean held) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long flush(Duration timeout) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void closeRanges() {
    throw new UnsupportedOperationException();
  }

  @Override
  public int gpuPath(int index) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long strain() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void setClassesChanging(boolean changing) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void jvmPause(int cause, long beginNs, long durationNs, long threadId, String detail) {
    throw new UnsupportedOperationException();
  }
}
