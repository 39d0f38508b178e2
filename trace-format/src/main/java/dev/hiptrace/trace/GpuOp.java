package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Field;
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

  /** The stream handle that the application passed; zero is the default stream. */
  public OptionalLong stream() {
    return when(fields[Field.OP_SIGNATURE] != 0, fields[Field.OP_STREAM]);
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

  /** A kernel's shared memory for each block: on CUDA all of it, on HIP the dynamic part. */
  public OptionalLong sharedBytes() {
    return when(fields[Field.OP_GRID] != 0, fields[Field.OP_SHARED_BYTES]);
  }

  /** A kernel's registers for each thread, on CUDA. */
  public OptionalLong registers() {
    return when(fields[Field.OP_REGISTERS] != 0, fields[Field.OP_REGISTERS]);
  }

  private Optional<Dimensions> dimensions(int first) {
    return fields[first] == 0
        ? Optional.empty()
        : Optional.of(new Dimensions(fields[first], fields[first + 1], fields[first + 2]));
  }
}
