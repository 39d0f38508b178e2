package dev.hiptrace.it.programs;

/** Twelve threads, on two devices, each launch on a stream of their own. */
public final class Threads {
  public static final int THREADS = 12;
  public static final int LAUNCHES = 2000;

  private Threads() {}

  public static void main(String[] arguments) {
    for (int i = 0; i < THREADS; i++) {
      int device = i % 2;
      new Thread(() -> work(device), "worker-" + i).start();
    }
  }

  private static void work(int device) {
    Hip.call("hipSetDevice", device);
    long kernel = Hip.kernel("EmptyKernel");
    long stream = Hip.nonBlockingStream();
    System.out.println(Thread.currentThread().getName() + " " + device + " " + stream);
    for (int i = 0; i < LAUNCHES; i++) {
      Hip.launch(kernel, stream);
    }
  }
}
