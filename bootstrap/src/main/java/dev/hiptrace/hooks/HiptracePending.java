package dev.hiptrace.hooks;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The tags of tasks that have been submitted and not yet run. A loaded class cannot be given a
 * field, and a wrapper would change what the application finds in its queues, so tasks are known by
 * identity. They are held weakly: one that is cancelled or dropped leaves nothing behind.
 *
 * <p>Each object is one stripe of the table. A task's place tells apart the executors that it may
 * be waiting in.
 */
final class HiptracePending {
  private static final int STRIPE_BITS = 6;
  private static final int FEWEST_BUCKETS = 16;

  /** So many submissions of one object may be on their way into a queue, or out of it. */
  private static final int MAX_IN_TRANSIT = 256;

  private static final HiptracePending[] STRIPES = new HiptracePending[1 << STRIPE_BITS];

  static {
    for (int i = 0; i < STRIPES.length; i++) {
      STRIPES[i] = new HiptracePending();
    }
  }

  private static final class Entry extends WeakReference<Object> {
    final int hash;
    final int place;
    HiptraceTags oldest;
    @Nullable ArrayDeque<HiptraceTags> later;
    int nextTrimAt = 2 * MAX_IN_TRANSIT;
    boolean isInDoubt;

    @Nullable Entry next;

    Entry(Object task, int hash, int place, HiptraceTags tags) {
      super(task);
      this.hash = hash;
      this.place = place;
      oldest = tags;
    }
  }

  private @Nullable Entry[] buckets = new Entry[FEWEST_BUCKETS];
  private int size;

  private HiptracePending() {}

  /** For a task that runs only once, however often it is submitted. */
  static void set(Object task, int place, HiptraceTags tags) {
    int hash = System.identityHashCode(task);
    HiptracePending stripe = stripeOf(hash);
    synchronized (stripe) {
      Entry entry = stripe.find(task, hash, place);
      if (entry != null) {
        entry.oldest = tags;
      } else {
        stripe.insert(new Entry(task, hash, place, tags));
      }
    }
  }

  /**
   * Each run of the task will take the tags of its oldest submission. Returns whether it is time to
   * {@link #trim}.
   */
  static boolean add(Object task, int place, HiptraceTags tags) {
    int hash = System.identityHashCode(task);
    HiptracePending stripe = stripeOf(hash);
    synchronized (stripe) {
      Entry entry = stripe.find(task, hash, place);
      if (entry == null) {
        stripe.insert(new Entry(task, hash, place, tags));
      } else if (entry.isInDoubt) {
        entry.oldest = tags;
        entry.isInDoubt = false;
      } else {
        if (entry.later == null) {
          entry.later = new ArrayDeque<>();
        }
        entry.later.add(tags);
        return entry.later.size() >= entry.nextTrimAt;
      }
      return false;
    }
  }

  /** Forgets submissions that the application must have taken out of the queue by itself. */
  static void trim(Object task, int place, int queued) {
    int hash = System.identityHashCode(task);
    HiptracePending stripe = stripeOf(hash);
    synchronized (stripe) {
      Entry entry = stripe.find(task, hash, place);
      if (entry == null || entry.later == null) {
        return;
      }
      boolean hasLostSome = entry.later.size() - queued > MAX_IN_TRANSIT;
      while (hasLostSome && entry.later.size() > queued) {
        if (!entry.oldest.isEmpty()) {
          HiptraceHooks.count(HiptraceHooks.HAND_OVER_LEFT_OUT);
        }
        entry.oldest = entry.later.remove();
      }
      entry.nextTrimAt = 2 * Math.max(MAX_IN_TRANSIT, entry.later.size());
    }
  }

  /**
   * Takes back the submission with these tags, or else the oldest. A task's only submission is kept
   * until the next, since it may run after all: many a handler of rejections waits for room.
   */
  static void doubt(Object task, int place, @Nullable HiptraceTags tags) {
    int hash = System.identityHashCode(task);
    HiptracePending stripe = stripeOf(hash);
    synchronized (stripe) {
      Entry entry = stripe.find(task, hash, place);
      if (entry == null) {
        return;
      }
      if (entry.later == null || entry.later.isEmpty()) {
        entry.isInDoubt = tags == null || entry.oldest == tags;
      } else if (!entry.later.removeLastOccurrence(tags)) {
        entry.oldest = entry.later.remove();
      }
    }
  }

  static HiptraceTags peek(Object task, int place) {
    int hash = System.identityHashCode(task);
    HiptracePending stripe = stripeOf(hash);
    synchronized (stripe) {
      Entry entry = stripe.find(task, hash, place);
      return entry == null ? HiptraceTags.NONE : entry.oldest;
    }
  }

  static HiptraceTags take(Object task, int place) {
    int hash = System.identityHashCode(task);
    HiptracePending stripe = stripeOf(hash);
    synchronized (stripe) {
      Entry entry = stripe.find(task, hash, place);
      if (entry == null) {
        return HiptraceTags.NONE;
      }
      HiptraceTags tags = entry.oldest;
      if (entry.later == null || entry.later.isEmpty()) {
        stripe.remove(entry);
      } else {
        entry.oldest = entry.later.remove();
      }
      return tags;
    }
  }

  private static HiptracePending stripeOf(int hash) {
    return STRIPES[hash & (STRIPES.length - 1)];
  }

  private int bucketOf(int hash) {
    return (hash >>> STRIPE_BITS) & (buckets.length - 1);
  }

  @SuppressWarnings("ReferenceEquality") // A task's own equals is the application's code.
  private @Nullable Entry find(Object task, int hash, int place) {
    Entry entry = buckets[bucketOf(hash)];
    while (entry != null && !(entry.hash == hash && entry.place == place && entry.get() == task)) {
      entry = entry.next;
    }
    return entry;
  }

  private void insert(Entry entry) {
    if (size >= buckets.length) {
      sweep();
    }
    link(entry);
  }

  private void link(Entry entry) {
    int bucket = bucketOf(entry.hash);
    entry.next = buckets[bucket];
    buckets[bucket] = entry;
    size++;
  }

  private void remove(Entry entry) {
    int bucket = bucketOf(entry.hash);
    if (buckets[bucket] == entry) {
      buckets[bucket] = entry.next;
    }
    for (Entry before = buckets[bucket]; before != null; before = before.next) {
      if (before.next == entry) {
        before.next = entry.next;
      }
    }
    size--;
  }

  /** Drops the tasks that have been collected, and makes room for at least as many as are left. */
  private void sweep() {
    @Nullable Entry[] old = buckets;
    int live = 0;
    for (Entry first : old) {
      for (Entry entry = first; entry != null; entry = entry.next) {
        live += entry.get() == null ? 0 : 1;
      }
    }
    buckets = new Entry[Math.max(FEWEST_BUCKETS, 4 * Integer.highestOneBit(live))];
    size = 0;
    for (Entry first : old) {
      for (Entry entry = first, next; entry != null; entry = next) {
        next = entry.next;
        if (entry.get() != null) {
          link(entry);
        }
      }
    }
  }
}
