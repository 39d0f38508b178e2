package dev.hiptrace.it.portable;

/** A binding that any JDK can run. Each method returns HIP's status. */
public interface Gpu {
  /** The property {@code jni.library} chooses JNI; without it, this uses JNA. */
  static Gpu open() {
    Gpu gpu = System.getProperty("jni.library") == null ? new JnaGpu() : new JniGpu();
    check(gpu.load());
    return gpu;
  }

  static void check(int status) {
    if (status != 0) {
      throw new IllegalStateException("HIP error " + status);
    }
  }

  int load();

  int launch();

  int synchronize();

  int setDevice(int device);
}
