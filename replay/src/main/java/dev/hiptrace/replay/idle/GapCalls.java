package dev.hiptrace.replay.idle;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The few calls, each summed over its stack, that took longest in one gap. */
final class GapCalls {
  /** Each of a JVM's 200,000 gaps may have this many of each cause. */
  private static final int MAX_OF_A_CAUSE = 4;

  private static final Comparator<IdleStack> BY_TIME = Comparator.comparingLong(IdleStack::ns);

  private final List<IdleStack> calls = new ArrayList<>(1);

  void add(IdleStack call) {
    int alike = 0;
    int shortest = -1;
    for (int i = 0; i < calls.size(); i++) {
      IdleStack known = calls.get(i);
      if (known.cause() != call.cause()) {
        continue;
      }
      if (known.activity().equals(call.activity()) && known.origin().equals(call.origin())) {
        calls.set(i, known.withNs(known.ns() + call.ns()));
        return;
      }
      alike++;
      if (shortest < 0 || known.ns() < calls.get(shortest).ns()) {
        shortest = i;
      }
    }
    if (alike < MAX_OF_A_CAUSE) {
      calls.add(call);
    } else if (call.ns() > calls.get(shortest).ns()) {
      calls.set(shortest, call);
    }
  }

  Optional<IdleStack> longest(Cause cause) {
    return of(cause).max(BY_TIME);
  }

  /** Divides the time among the cause's calls, by their lengths. Empty if it has none. */
  List<IdleStack> divide(Cause cause, long ns) {
    List<IdleStack> parts = new ArrayList<>();
    long weightLeft = of(cause).mapToLong(IdleStack::ns).sum();
    long nsLeft = ns;
    for (IdleStack call : of(cause).toList()) {
      long partNs = Math.round((double) call.ns() / (double) weightLeft * (double) nsLeft);
      parts.add(call.withNs(partNs));
      weightLeft -= call.ns();
      nsLeft -= partNs;
    }
    return parts;
  }

  private Stream<IdleStack> of(Cause cause) {
    return calls.stream().filter(call -> call.cause() == cause);
  }
}
