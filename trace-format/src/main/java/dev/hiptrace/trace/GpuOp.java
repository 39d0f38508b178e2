package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Signature;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Work that a GPU has finished, with the thread, path and ids of the call that launched it. */
public final class GpuOp extends ThreadRecord {
  /** What the GPU did. */
  public enum Kind {
    KERNEL,
    COPY,
    FILL,
    BARRIER
  }

  /** A grid, in blocks, or a block, in threads. */
  public record Dimensions(long x, long y, long z) {}

  static final List<Kind> KINDS = List.of(Kind.values());

  GpuOp(long[] fields, Definitions definitions) {
    super(fields, definitions);
  }

  /** What the GPU did. */
  public Kind kind() {
    return KINDS.get((int) fields[Field.OP_KIND]);
  }

  /** A kernel's name as the runtime spells it; for other ops, the launching function's. */
  public Optional<String> name() {
    return text(Field.NAME).or(this::callName);
  }

  /** The launching call's id; a graph launch has many ops. */
  public OptionalLong correlationId() {
    return when(fields[Field.CORRELATION_ID] != 0, fields[Field.CORRELATION_ID]);
  }

  /** The function that launched this op. */
  public Optional<String> callName() {
    return Optional.ofNullable(definitions.signature(fields[Field.OP_SIGNATURE]))
        .map(Signature::name);
  }

  /** When the launching call began. */
  public OptionalLong callBeginNs() {
    return when(fields[Field.OP_SIGNATURE] != 0, beginNs() - fields[Field.OP_DELAY_NS]);
  }

  /** The ordinal that the application uses. */
  public OptionalInt device() {
    return deviceField();
  }

  /**
   * The stream's id, which for an ordinary stream is its handle. Zero is the default stream,
   * however the application named it. For a thread's own default stream, see {@link #streamOwner}.
   */
  public OptionalLong stream() {
    boolean known = fields[Field.OP_SIGNATURE] != 0 && !callHas(Signature.Trait.UNKNOWN_STREAM);
    return when(known, fields[Field.OP_STREAM]);
  }

  /**
   * If the stream is a thread's own default stream, that thread's Linux id. The stream's id is 256
   * times that, plus 2, which no handle is.
   */
  public OptionalLong streamOwner() {
    long stream = fields[Field.OP_STREAM];
    return when(stream > 256 && stream % 256 == 2, stream / 256);
  }

  /** Whether the op is part of a graph that was launched. */
  public boolean inGraph() {
    return callHas(Signature.Trait.GRAPH);
  }

  /** Of an op in a graph, the Java frames that put it there. {@link #path} is the launch's. */
  public Optional<JavaPath> capturePath() {
    return Optional.ofNullable(definitions.path(fields[Field.OP_CAPTURE_PATH]));
  }

  /** As {@link #scopeId}, for {@link #capturePath}. */
  public OptionalLong captureScopeId() {
    long path = fields[Field.OP_CAPTURE_PATH];
    return when(path != 0, Layout.FIRST_SCOPE_ID + path);
  }

  /** As {@link #pathExact}, for {@link #capturePath}. */
  public boolean capturePathExact() {
    return has(Flag.CAPTURE_PATH_EXACT);
  }

  /** False if the runtime reported an end before the begin; the op then ends as it begins. */
  public boolean hasDuration() {
    return !has(Flag.NO_DURATION);
  }

  /** The device whose memory a copy reads; empty if that is the host's, or is not known. */
  public OptionalInt fromDevice() {
    return deviceAtEnd(Field.OP_FROM_DEVICE, Direction.DEVICE_TO_HOST);
  }

  /** The device whose memory a copy writes; empty if that is the host's, or is not known. */
  public OptionalInt toDevice() {
    return deviceAtEnd(Field.OP_TO_DEVICE, Direction.HOST_TO_DEVICE);
  }

  /** The size of a copy or a fill. */
  public OptionalLong bytes() {
    return when(fields[Field.OP_BYTES] != 0, fields[Field.OP_BYTES]);
  }

  /** A copy's direction. */
  public Optional<Direction> direction() {
    return Direction.decode(fields[Field.DIRECTION]);
  }

  /** Whether a copy's host side is pageable memory. */
  public Optional<Boolean> pageable() {
    return pageableField();
  }

  /** A kernel's grid. */
  public Optional<Dimensions> grid() {
    return dimensions(Field.OP_GRID);
  }

  /** A kernel's block. */
  public Optional<Dimensions> block() {
    return dimensions(Field.OP_BLOCK);
  }

  /** A kernel's shared memory for each block. On HIP, version 1 has only the dynamic part. */
  public OptionalLong sharedBytes() {
    return when(fields[Field.OP_GRID] != 0, fields[Field.OP_SHARED_BYTES]);
  }

  /** A kernel's registers for each thread. */
  public OptionalLong registers() {
    return when(fields[Field.OP_REGISTERS] != 0, fields[Field.OP_REGISTERS]);
  }

  /** How many of a kernel's blocks one compute unit of its device can hold at once. */
  public OptionalLong blocksPerUnit() {
    return when(fields[Field.OP_BLOCKS_PER_UNIT] > 0, fields[Field.OP_BLOCKS_PER_UNIT]);
  }

  private OptionalInt deviceAtEnd(int field, Direction withHost) {
    if (fields[field] != 0) {
      return OptionalInt.of((int) fields[field] - 1);
    }
    Direction way = direction().orElse(null);
    return way == withHost || way == Direction.DEVICE_TO_DEVICE ? device() : OptionalInt.empty();
  }

  private boolean callHas(Signature.Trait trait) {
    Signature signature = definitions.signature(fields[Field.OP_SIGNATURE]);
    return signature != null && signature.has(trait);
  }

  private Optional<Dimensions> dimensions(int first) {
    return fields[first] == 0
        ? Optional.empty()
        : Optional.of(new Dimensions(fields[first], fields[first + 1], fields[first + 2]));
  }
}
