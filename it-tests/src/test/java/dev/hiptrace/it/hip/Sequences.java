package dev.hiptrace.it.hip;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Runs generated sequences of HIP calls on several threads, while another flushes. Its arguments
 * are a seed and each thread's number of steps. It leaves a transcript for each thread, and prints
 * how much work it gave the GPU while tracing was on, and how much while it was paused.
 */
public final class Sequences {
  static final int THREADS = 4;

  private final ReadWriteLock steps = new ReentrantReadWriteLock();
  private final AtomicLong tracedWork = new AtomicLong();
  private final AtomicLong pausedWork = new AtomicLong();
  private volatile boolean paused;

  private Sequences() {}

  static String threadName(int index) {
    return "sequence-" + index;
  }

  public static void main(String[] arguments) throws InterruptedException, IOException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    new Sequences().run(Long.parseLong(arguments[0]), Integer.parseInt(arguments[1]));
  }

  private void run(long seed, int length) throws InterruptedException, IOException {
    long kernel = Hip.kernel("EmptyKernel");
    SplittableRandom seeds = new SplittableRandom(seed);
    List<Sequence> sequences = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    Phaser finished = new Phaser(THREADS);
    for (int i = 0; i < THREADS; i++) {
      Sequence sequence = new Sequence(this, seeds.split(), kernel);
      sequences.add(sequence);
      Runnable body =
          () -> {
            sequence.run(length);
            // A thread's end destroys its own default stream.
            finished.arriveAndAwaitAdvance();
          };
      threads.add(Thread.ofPlatform().name(threadName(i)).start(body));
    }
    Thread.ofPlatform().daemon().start(Sequences::keepFlushing);
    for (int i = 0; i < THREADS; i++) {
      threads.get(i).join();
      Files.write(Path.of(threadName(i)), sequences.get(i).transcript());
    }

    // Nothing waits for untraced work at exit, so that is finished first.
    Hip.call("hipDeviceSynchronize");
    setPaused(false);
    new Sequence(this, seeds.split(), kernel).leaveWorkPending();
    System.out.println(tracedWork + " " + pausedWork);
  }

  private static void keepFlushing() {
    while (true) {
      Hiptrace.flush();
      LockSupport.parkNanos(1_000_000);
    }
  }

  /** Runs a step beside those of other threads. */
  void shared(Runnable step) {
    holding(steps.readLock(), step);
  }

  /** Runs a step whose results would depend on what other threads do meanwhile. */
  void alone(Runnable step) {
    holding(steps.writeLock(), step);
  }

  private static void holding(Lock lock, Runnable step) {
    lock.lock();
    try {
      step.run();
    } finally {
      lock.unlock();
    }
  }

  boolean isPaused() {
    return paused;
  }

  void setPaused(boolean pause) {
    paused = pause;
    if (pause) {
      Hiptrace.pause();
    } else {
      Hiptrace.resume();
    }
  }

  /** Counts kernels, copies and fills that the GPU has been given. */
  void countWork(int count) {
    (paused ? pausedWork : tracedWork).addAndGet(count);
  }
}
