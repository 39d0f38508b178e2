package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.ParameterType;
import dev.hiptrace.trace.encoding.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** A call of a HIP or CUDA function that has returned. */
public final class ApiCall extends ThreadRecord {
  /** What a function does, whoever made it. */
  public enum Category {
    OTHER,
    /** Asks, and neither waits nor gives the GPU work. */
    QUERY,
    /** Asks whether work is done; "not ready" (600) is no failure. */
    POLL,
    /** Returns the error of an earlier call. */
    LAST_ERROR,
    ALLOCATE,
    FREE,
    /** Allocates or registers pinned host memory. */
    ALLOCATE_HOST,
    FREE_HOST,
    COPY,
    FILL,
    LAUNCH,
    GRAPH_LAUNCH,
    SYNC,
    MODULE_LOAD,
    MODULE_UNLOAD,
    STREAM_CREATE,
    STREAM_DESTROY,
    EVENT_CREATE,
    EVENT_DESTROY,
    CAPTURE_BEGIN,
    CAPTURE_END,
    PROFILER_START,
    PROFILER_STOP,
    /** Destroys a context or resets a device, which frees all that was made on it. */
    RESET
  }

  /**
   * One argument, under the vendor's name for the parameter. Its value is a {@link Long}, a {@link
   * Float} or a {@link String}; for an output parameter it is what the call returned there.
   */
  public record Argument(String name, Object value, boolean isPointer) {}

  private final Signature signature;

  ApiCall(Signature signature, long[] fields, Definitions definitions) {
    super(fields, definitions);
    this.signature = signature;
  }

  /** The function's name. */
  public String name() {
    return signature.name();
  }

  /** Whether the agent waited for this launch, as {@code syncLaunches=on} asks, and that failed. */
  public boolean faulted() {
    return has(Flag.FAULTED);
  }

  /** The name of the function's runtime, as in {@link Trace#runtimes}. */
  public Optional<String> runtime() {
    return Optional.ofNullable(signature.runtime());
  }

  /** What the function does. */
  public Category category() {
    return signature.category();
  }

  /** The id that this call's ops carry too. */
  public long correlationId() {
    return fields[Field.CORRELATION_ID];
  }

  /** The runtime's status code; zero is success. */
  public OptionalInt result() {
    return has(Flag.HAS_RESULT)
        ? OptionalInt.of((int) fields[Field.CALL_RESULT])
        : OptionalInt.empty();
  }

  /** Whether {@link #path} comes from a stack walk made for this very call. */
  public boolean walked() {
    return has(Flag.WALKED);
  }

  /** Whether the call gave the GPU work, so that at least one op should follow. */
  public boolean awaitsOp() {
    return has(Flag.AWAITS_OP);
  }

  /** Whether the function is the form of a copy, fill or allocation that does not wait. */
  public boolean isAsync() {
    return signature.has(Signature.Trait.ASYNC);
  }

  /** The kernel that a launch named, as the runtime spells it. */
  public Optional<String> kernel() {
    return text(Field.NAME);
  }

  /** The device that the call worked on. */
  public OptionalInt device() {
    return deviceField();
  }

  /** A copy's direction. */
  public Optional<Direction> direction() {
    return Direction.decode(fields[Field.DIRECTION]);
  }

  /** Whether a copy's host side is pageable memory. */
  public Optional<Boolean> pageable() {
    return pageableField();
  }

  /** The buffer, stream, event, module or graph that the call created or destroyed. */
  public OptionalLong handle() {
    return first(ParameterType.HANDLE);
  }

  /** The stream argument as it was passed; {@link GpuOp#stream} says where work went. */
  public OptionalLong stream() {
    return first(ParameterType.STREAM);
  }

  /** The size of an allocation, a copy or a fill. */
  public OptionalLong bytes() {
    long bytes = signature.elementBytes();
    boolean known = false;
    for (int i = 0; i < signature.recorded().size(); i++) {
      if (isKnown(i, ParameterType.SIZE)) {
        bytes *= fields[Field.CALL_ARGUMENTS + i];
        known = true;
      } else if (isKnown(i, ParameterType.ARRAY) && fields[Field.CALL_ARGUMENTS + i] != 0) {
        return OptionalLong.empty();
      }
    }
    return when(known, bytes);
  }

  /** The arguments that were recorded, in order. A failed call has no output arguments. */
  public List<Argument> arguments() {
    List<Argument> arguments = new ArrayList<>();
    for (int i = 0; i < signature.recorded().size(); i++) {
      Signature.Parameter parameter = signature.recorded().get(i);
      long raw = fields[Field.CALL_ARGUMENTS + i];
      Object value =
          switch (parameter.type()) {
            case TEXT -> definitions.text(raw);
            case F32 -> Float.valueOf(Float.intBitsToFloat((int) raw));
            case I32, KIND -> Long.valueOf(raw << 32 >> 32); // Extends the sign.
            default -> Long.valueOf(raw);
          };
      if (value != null && isKnown(i, parameter.type())) {
        arguments.add(new Argument(parameter.name(), value, parameter.type().isPointer()));
      }
    }
    return arguments;
  }

  private OptionalLong first(ParameterType type) {
    for (int i = 0; i < signature.recorded().size(); i++) {
      if (isKnown(i, type)) {
        return OptionalLong.of(fields[Field.CALL_ARGUMENTS + i]);
      }
    }
    return OptionalLong.empty();
  }

  private boolean isKnown(int index, ParameterType type) {
    Signature.Parameter parameter = signature.recorded().get(index);
    return parameter.type() == type
        && has(Flag.HAS_ARGUMENTS)
        && !(parameter.returned() && fields[Field.CALL_RESULT] != 0);
  }
}
