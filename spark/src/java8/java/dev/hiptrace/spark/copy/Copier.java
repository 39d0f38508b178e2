package dev.hiptrace.spark.copy;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** The thread that keeps a copy up to date. No other thread touches the file system. */
public final class Copier {
  /** Brings all that has been recorded into the trace's queues, ahead of the last copy. */
  public interface Ending {
    void run() throws Exception;
  }

  private final Callable<TraceCopy> opener;
  private final Ending ending;
  private final Duration interval;
  private final Consumer<String> say;
  private final UserGroupInformation user = UserGroupInformation.getCurrentUser();
  private final Thread thread = new Thread(this::run, "hiptrace-copier");
  private final AtomicBoolean started = new AtomicBoolean();
  private final CountDownLatch finishing = new CountDownLatch(1);
  private @Nullable TraceCopy copy;
  private boolean isFailing;
  private boolean gaveUp;

  /** The opener may be slow, and is tried again for as long as it fails. */
  public Copier(Callable<TraceCopy> opener, Ending ending, Duration interval, Consumer<String> say)
      throws IOException {
    this.opener = opener;
    this.ending = ending;
    this.interval = interval;
    this.say = say;
    thread.setDaemon(true);
    // Spark's handler would end the executor.
    thread.setUncaughtExceptionHandler((unused, e) -> say.accept("copying stopped (" + e + ")."));
  }

  /** Returns at once. Only the first call does anything. */
  public void start() {
    if (!started.getAndSet(true)) {
      thread.start();
    }
  }

  /** Returns once the last copy is made, or the time is up. Any thread may call it again. */
  public synchronized void finish(Duration limit) throws InterruptedException {
    finishing.countDown();
    start();
    if (!gaveUp) {
      thread.join(limit.toMillis());
      gaveUp = thread.isAlive();
      if (gaveUp) {
        say.accept("gave up waiting for the trace's last copy, which therefore lacks its end.");
      }
    }
  }

  private void run() {
    try {
      for (long restNs = 0; !finishing.await(restNs, NANOSECONDS); ) {
        long beginNs = System.nanoTime();
        attempt(false);
        restNs = interval.toNanos() - (System.nanoTime() - beginNs);
      }
    } catch (InterruptedException e) {
      say.accept("copying stopped, because its thread was interrupted.");
      return;
    }
    attempt(true);
  }

  private void attempt(boolean isLast) {
    try {
      user.doAs((PrivilegedExceptionAction<Boolean>) () -> update(isLast));
      if (isFailing) {
        say.accept("the trace's copy has caught up.");
      }
      isFailing = false;
    } catch (Exception | LinkageError | OutOfMemoryError e) {
      if (isLast) {
        say.accept("cannot make the trace's last copy (" + e + "), which therefore lacks its end.");
      } else if (!isFailing) {
        say.accept(
            "cannot copy the trace (" + e + "); check spark.hiptrace.copyTo. Will keep trying.");
      }
      isFailing = true;
    }
  }

  private boolean update(boolean isLast) throws Exception {
    TraceCopy open = copy;
    if (open == null) {
      open = opener.call();
      copy = open;
      say.accept("copying the trace to " + open.folder());
    }
    if (isLast) {
      ending.run();
      open.finish();
    } else {
      open.update();
    }
    return true;
  }
}
