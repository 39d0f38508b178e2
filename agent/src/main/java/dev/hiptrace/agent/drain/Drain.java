package dev.hiptrace.agent.drain;

import dev.hiptrace.agent.jdk.Clock;
import dev.hiptrace.agent.messages.Messages;
import dev.hiptrace.agent.messages.Notices;
import dev.hiptrace.agent.probe.Probe;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that empties the rings, and does the probe's periodic work. It makes next to no
 * garbage: an application that makes none has no GC, and would grow by all of it.
 */
public final class Drain implements Runnable {
  private static final long IDLE_NS = 50_000_000;
  private static final long BUSY_NS = 1_000_000;
  private static final long TICK_NS = 250_000_000;

  /**
   * Chronicle takes half a second to start, which should not compete with the application's start,
   * nor with the compiling of its kernels.
   */
  private static final long FIRST_COPY_NS = 1_500_000_000;

  /** If the disk hangs, the records are still in the rings for a reader to find. */
  private static final long MAX_PASS_SECONDS = 10;

  private final Probe probe;
  private final Clock clock;
  private final Path folder;
  private final Path statusFile;
  private final Notices notices;
  private final RingCopier copier;
  private final NetworkSettings network = new NetworkSettings();
  private final Queue<CountDownLatch> requests = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Thread thread;

  /** A pass that was waited for in vain. Nobody waits again until it is done. */
  private volatile CountDownLatch overdue = new CountDownLatch(0);

  private volatile boolean closing;
  private volatile boolean closed;
  private volatile boolean stopped;
  private long startNs;
  private long lastTickNs;
  private boolean busy;

  public Drain(Probe probe, Clock clock, Path folder, PieceSink queues, Notices notices) {
    this.probe = probe;
    this.clock = clock;
    startNs = clock.nanoTime();
    lastTickNs = startNs;
    this.folder = folder;
    statusFile = folder.resolve(Layout.STATUS_FILE);
    this.notices = notices;
    copier = new RingCopier(probe, queues);
  }

  /** Asks for a pass that copies everything. */
  public CountDownLatch hurry() {
    CountDownLatch done = new CountDownLatch(1);
    requests.add(done);
    LockSupport.unpark(thread);
    if (closed) {
      answerAll();
    }
    return done;
  }

  /** Returns once the records written so far are in a queue. */
  public void awaitPass() {
    CountDownLatch done = hurry();
    if (overdue.getCount() > 0) {
      return;
    }
    boolean interrupted = Thread.interrupted();
    try {
      if (!done.await(MAX_PASS_SECONDS, TimeUnit.SECONDS)) {
        overdue = done;
        notices.add("a flush gave up waiting for the disk");
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** While stopped, the trace keeps the end time that it has now. */
  public void setStopped(boolean isStopped) {
    markAlive();
    stopped = isStopped;
  }

  private void markAlive() {
    if (!stopped && probe.isOpen()) {
      probe.setStatus(StatusWord.LAST_SEEN_NS, probe.nowNs());
    }
  }

  public void close() {
    closing = true;
    awaitPass();
  }

  @Override
  public void run() {
    thread = Thread.currentThread();
    while (!closed) {
      step();
    }
  }

  /** Rests, unless a pass has been asked for, and then makes one. */
  void step() {
    CountDownLatch request = nextRequest(busy ? BUSY_NS : IDLE_NS);
    boolean isLast = closing && request != null;
    long nowNs = clock.nanoTime();
    if (nowNs - startNs <= FIRST_COPY_NS && probe.isCompiling()) {
      startNs = nowNs;
    }
    boolean ticks = request != null || nowNs - lastTickNs > TICK_NS;
    lastTickNs = ticks ? nowNs : lastTickNs;
    try {
      busy =
          probe.isOpen() && pass(ticks, request != null || nowNs - startNs > FIRST_COPY_NS, isLast);
    } finally {
      closed = isLast;
      if (request != null) {
        request.countDown();
      }
      if (isLast) {
        answerAll();
      }
    }
  }

  /** The last pass began after tracing had ended, so it has done what any later request asks. */
  private void answerAll() {
    for (CountDownLatch late = requests.poll(); late != null; late = requests.poll()) {
      late.countDown();
    }
  }

  private @Nullable CountDownLatch nextRequest(long timeoutNs) {
    if (requests.isEmpty()) {
      clock.rest(timeoutNs);
    }
    return requests.poll();
  }

  /** Returns whether any chunk was full. */
  private boolean pass(boolean ticks, boolean copiesAll, boolean isLast) {
    try {
      if (ticks) {
        tick();
      }
      boolean busy = copier.copy(ticks && copiesAll);
      markAlive();
      if (isLast) {
        Files.deleteIfExists(folder.resolve(Layout.RINGS_FILE));
      }
      return busy;
    } catch (OutOfMemoryError heapIsFullForNow) {
      throw heapIsFullForNow;
    } catch (IOException | RuntimeException | Error e) {
      String reason = Files.exists(folder) ? Messages.reason(e) : "it has been deleted";
      probe.fail("cannot write " + folder + " (" + reason + ")");
      return false;
    }
  }

  private void tick() throws IOException {
    if (!Files.exists(statusFile)) {
      throw new IOException("it has been deleted");
    }
    probe.tick();
    network.check(notices);
    for (String text = notices.take(); text != null; text = notices.take()) {
      probe.notice(text);
    }
  }
}
