package dev.hiptrace.it.cuda;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** cuBLAS, through FFM. */
final class Blas {
  private final MethodHandle sgemm;
  private final long handle;
  private final long one = Arena.global().allocateFrom(JAVA_FLOAT, 1).address();
  private final long zero = Arena.global().allocateFrom(JAVA_FLOAT, 0).address();

  Blas() {
    Native library = Native.named("CUBLAS");
    MemorySegment created = Arena.global().allocate(JAVA_LONG);
    Native.require(library.call("cublasCreate_v2", created.address()));
    handle = created.get(JAVA_LONG, 0);
    sgemm = library.function("cublasSgemm_v2", 14);
  }

  /** Multiplies square matrices. */
  void multiply(int n, long a, long b, long product) {
    Native.require(Native.invoke(sgemm, handle, 0, 0, n, n, n, one, a, n, b, n, zero, product, n));
  }
}
