package dev.hiptrace.it.programs;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Runs tasks on an executor, in classes of child-first loaders that the main class cannot see. */
public final class Isolated {
  public static final int LOADERS = 2;
  public static final int LAUNCHES = 30_000;

  private Isolated() {}

  public static void main(String[] arguments) throws Exception {
    URL classes = Isolated.class.getProtectionDomain().getCodeSource().getLocation();
    try (ExecutorService executor = Executors.newFixedThreadPool(LOADERS)) {
      List<Future<?>> results = new ArrayList<>();
      for (int i = 0; i < LOADERS; i++) {
        // With no parent it delegates only the JDK's classes, and it is parallel capable.
        ClassLoader loader = new URLClassLoader(new URL[] {classes}, null);
        Class<?> job = loader.loadClass(Isolated.class.getPackageName() + ".Isolated$Job");
        results.add(executor.submit((Runnable) job.getConstructor().newInstance()));
      }
      for (Future<?> result : results) {
        result.get();
      }
    }
  }

  public static final class Job implements Runnable {
    @Override
    public void run() {
      Model model = new Model();
      IntStream.range(0, LAUNCHES / 3).forEach(_ -> model.step()); // in a lambda
    }
  }

  public static final class Model {
    private final long kernel = Hip.kernel("EmptyKernel");

    void step() {
      layer(); // forward
      layer(); // backward
      layer(); // update
    }

    private void layer() {
      Hip.launch(kernel, 0);
    }
  }
}
