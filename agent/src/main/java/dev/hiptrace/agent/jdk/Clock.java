package dev.hiptrace.agent.jdk;

import java.util.concurrent.locks.LockSupport;

/** Time for the agent's threads, so that a test can stand in for it. */
public interface Clock {
  Clock SYSTEM =
      new Clock() {
        @Override
        public long nanoTime() {
          return System.nanoTime();
        }

        @Override
        public void rest(long nanoseconds) {
          LockSupport.parkNanos(nanoseconds);
        }
      };

  long nanoTime();

  /** Waits, or less if unparked. */
  void rest(long nanoseconds);
}
