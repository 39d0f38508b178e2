package dev.hiptrace.it.portable;

/** Makes each thread's first call to HIP, and later ones, inside a JNI critical region. */
public final class CriticalRegions {
  private CriticalRegions() {}

  public static void main(String[] arguments) throws InterruptedException {
    upload();
    Thread worker = new Thread(CriticalRegions::upload, "uploader");
    worker.start();
    worker.join();
  }

  private static void upload() {
    for (int i = 0; i < 3; i++) {
      Gpu.check(Leaves.inCriticalRegion(new byte[8])); // in a region
    }
  }
}
