package dev.hiptrace.it.programs;

/** Collects garbage between two calls, and then waits long for a monitor. */
public final class Pauses {
  private Pauses() {}

  public static void main(String[] arguments) throws InterruptedException {
    Hip.call("hipSetDevice", 0);
    // Room for the error of mapping the flight recorder's clock to the trace's.
    Thread.sleep(5);
    System.gc();
    Hip.call("hipSetDevice", 1);
    Thread waiter = new Thread(Pauses::enter);
    synchronized (Pauses.class) {
      waiter.start();
      while (waiter.getState() != Thread.State.BLOCKED) {
        Thread.sleep(1);
      }
      Thread.sleep(100);
    }
    waiter.join();
    System.out.println(waiter.threadId());
  }

  private static synchronized void enter() {}
}
