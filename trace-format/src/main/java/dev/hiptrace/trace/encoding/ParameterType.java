package dev.hiptrace.trace.encoding;

/** A parameter's C type and, for some, what it means to the tracer. */
public enum ParameterType {
  PTR(8),
  U64(8),
  U32(4),
  I32(4),
  U16(2),
  U8(1),
  F32(4),
  TEXT(8),
  /** The buffer, stream, event, module or graph that the call creates or destroys. */
  HANDLE(8),
  STREAM(8),
  TO(8),
  FROM(8),
  /** A factor of the number of bytes. */
  SIZE(8),
  /** The runtime's code for a copy's direction. */
  KIND(4),
  /** A kernel from a module. */
  FUNCTION(8),
  /** The host stub of a kernel that was compiled into a library. */
  SYMBOL(8),
  GRID(4),
  /** Like {@link #GRID}, but counted in threads and not in blocks. */
  THREADS(4),
  BLOCK(4),
  SHARED32(4),
  SHARED64(8),
  /** An array at one end of a copy. Unless it is null, the sizes count elements and not bytes. */
  ARRAY(8),
  /** The runtime's code that chooses between the two {@link #TO} after it, and an array. */
  TO_TYPE(4),
  FROM_TYPE(4);

  private final int sizeBytes;

  ParameterType(int sizeBytes) {
    this.sizeBytes = sizeBytes;
  }

  public int sizeBytes() {
    return sizeBytes;
  }

  public boolean isPointer() {
    return sizeBytes == 8 && this != U64 && this != SIZE && this != SHARED64 && this != TEXT;
  }
}
