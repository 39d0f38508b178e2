package dev.hiptrace.gpu;

import java.util.Optional;

/** The profiler control of rocprofiler-sdk's roctx library. */
public final class Roctx {
  private static final long WHOLE_PROCESS = 0;

  private final NativeLibrary library;

  private Roctx(NativeLibrary library) {
    this.library = library;
  }

  /** Finds the library, if the runtime is HIP and it is installed. */
  public static Optional<Roctx> find(Gpu gpu) {
    if (!(gpu instanceof Hip)) {
      return Optional.empty();
    }
    String name = "librocprofiler-sdk-roctx.so";
    return NativeLibrary.find(Hip.FOLDER, name, name + ".1", name + ".0").map(Roctx::new);
  }

  /** Asks a profiler, if one is listening, to resume or pause in the whole process. */
  public void setProfiling(boolean on) {
    library.call(on ? "roctxProfilerResume" : "roctxProfilerPause", WHOLE_PROCESS);
  }
}
