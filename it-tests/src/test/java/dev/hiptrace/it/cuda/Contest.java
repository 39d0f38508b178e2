package dev.hiptrace.it.cuda;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Contenders that run one program. One that fails is reported and left out, and the rest go on. */
final class Contest implements AutoCloseable {
  private static final AtomicInteger FAILURES = new AtomicInteger();

  private final List<Contender> contenders = new CopyOnWriteArrayList<>();

  interface Turn {
    void take(Contender contender) throws IOException;
  }

  /** Starts them all at once. */
  Contest(List<Setup> setups, Class<?> main, String cores) throws IOException {
    for (Setup setup : setups) {
      contenders.add(new Contender(setup, main, cores));
    }
  }

  static void report(String subject, Throwable failure) {
    FAILURES.incrementAndGet();
    System.out.println("FAILED: " + subject + ": " + failure);
  }

  static boolean hasAnyFailed() {
    return FAILURES.get() > 0;
  }

  /** Gives one turn to each that has one of the set-ups. Each round begins with another. */
  void inTurn(List<Setup> setups, int round, Turn turn) {
    List<Contender> chosen =
        contenders.stream().filter(contender -> setups.contains(contender.setup)).toList();
    for (int i = 0; i < chosen.size(); i++) {
      attempt(chosen.get((round + i) % chosen.size()), turn);
    }
  }

  /** For what is not timed. */
  void atOnce(Turn turn) {
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      contenders.forEach(contender -> threads.execute(() -> attempt(contender, turn)));
    }
  }

  private void attempt(Contender contender, Turn turn) {
    try {
      turn.take(contender);
    } catch (IOException | RuntimeException | AssertionError e) {
      report(contender.setup.name(), e);
      contenders.remove(contender);
      contender.close();
    }
  }

  @Override
  public void close() {
    contenders.forEach(Contender::close);
  }
}
