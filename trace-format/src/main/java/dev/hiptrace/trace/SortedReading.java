package dev.hiptrace.trace;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a trace on a thread of its own, and hands its records over in the order in which they
 * began. Records are written as they end, so a buffer sorts nearly all of them. A first pass finds
 * those that come too late for it, such as a range around the whole run, and keeps them for the
 * second.
 */
final class SortedReading {
  private static final int BATCH_RECORDS = 256;

  /** Of two records with the same times, the outer one was written later. */
  private record Numbered(TimedRecord record, long beginNs, long number)
      implements Comparable<Numbered> {
    @Override
    public int compareTo(Numbered other) {
      if (beginNs != other.beginNs) {
        return Long.compare(beginNs, other.beginNs);
      }
      int longerFirst = Long.compare(other.record.endNs(), record.endNs());
      return longerFirst != 0 ? longerFirst : Long.compare(other.number, number);
    }
  }

  final Trace trace;

  /** Complete once {@link #next} has returned null. */
  final List<TraceRecord> untimed = new ArrayList<>();

  private final int capacity;
  private final Thread thread = new Thread(this::readTwice);
  private final BlockingQueue<List<TimedRecord>> batches = new ArrayBlockingQueue<>(8);
  private volatile @Nullable Throwable failure;
  private volatile boolean stopped;
  private boolean thaws;
  private Iterator<TimedRecord> taken = Collections.emptyIterator();

  private final List<Numbered> buffer = new ArrayList<>();
  private final Queue<Numbered> late = new PriorityQueue<>();
  private final Set<Long> lateNumbers = new HashSet<>();
  private List<TimedRecord> batch = new ArrayList<>();
  private long recordsRead;
  private long releasedUpToNs = Long.MIN_VALUE;

  SortedReading(Trace trace, int capacity) {
    this.trace = trace;
    this.capacity = capacity;
  }

  /** Both passes must see the same records, since the second knows the late ones by number. */
  void start() throws IOException {
    thaws = !trace.isFrozen();
    trace.freeze();
    thread.setDaemon(true);
    thread.start();
  }

  /** An interrupt would close the files of a trace that the caller has frozen. */
  void stop() throws IOException, InterruptedException {
    stopped = true;
    // The thread may be about to hand over a batch, which needs room.
    while (thread.isAlive()) {
      batches.clear();
      thread.join(10);
    }
    if (thaws) {
      trace.thaw();
    }
  }

  /** Returns null at the end. */
  @Nullable TimedRecord next() throws IOException, InterruptedException {
    if (!taken.hasNext()) {
      taken = batches.take().iterator();
    }
    if (taken.hasNext()) {
      return taken.next();
    }
    Throwable thrown = failure;
    if (thrown instanceof IOException e) {
      throw e;
    }
    if (thrown instanceof Error e) {
      throw e;
    }
    if (thrown != null) {
      throw new IllegalStateException(thrown);
    }
    return null;
  }

  private void readTwice() {
    try {
      trace.read(this::findLate);
      recordsRead = 0;
      buffer.clear();
      trace.read(this::sort);
      release(buffer.size(), this::deliver);
      for (Numbered next = late.poll(); next != null; next = late.poll()) {
        append(next.record);
      }
      if (!batch.isEmpty()) {
        handOver(batch);
      }
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    }
    try {
      batches.put(List.of());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void findLate(TraceRecord record) {
    if (!(record instanceof TimedRecord timed)) {
      untimed.add(record);
      return;
    }
    Numbered numbered = new Numbered(timed, timed.beginNs(), recordsRead++);
    if (numbered.beginNs <= releasedUpToNs && late.size() < capacity) {
      late.add(numbered);
      lateNumbers.add(numbered.number);
    } else {
      hold(numbered, released -> releasedUpToNs = Math.max(releasedUpToNs, released.beginNs));
    }
  }

  private void sort(TraceRecord record) {
    if (record instanceof TimedRecord timed) {
      long number = recordsRead++;
      if (!lateNumbers.contains(number)) {
        hold(new Numbered(timed, timed.beginNs(), number), this::deliver);
      }
    }
  }

  private void hold(Numbered record, Consumer<Numbered> sink) {
    if (stopped) {
      throw new CancellationException();
    }
    buffer.add(record);
    if (buffer.size() == capacity) {
      release(capacity / 2, sink);
    }
  }

  private void release(int count, Consumer<Numbered> sink) {
    Collections.sort(buffer);
    List<Numbered> earliest = buffer.subList(0, count);
    earliest.forEach(sink);
    earliest.clear();
  }

  private void deliver(Numbered record) {
    while (!late.isEmpty() && late.element().compareTo(record) < 0) {
      append(late.remove().record);
    }
    append(record.record);
  }

  private void append(TimedRecord record) {
    batch.add(record);
    if (batch.size() == BATCH_RECORDS) {
      handOver(batch);
      batch = new ArrayList<>(BATCH_RECORDS);
    }
  }

  private void handOver(List<TimedRecord> records) {
    try {
      batches.put(records);
    } catch (InterruptedException e) {
      throw new CancellationException();
    }
  }
}
