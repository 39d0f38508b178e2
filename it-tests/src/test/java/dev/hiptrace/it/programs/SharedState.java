package dev.hiptrace.it.programs;

import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Relies on what the JDK shares within a process, in the way that its argument names. */
public final class SharedState {
  /** A class with a main, in a jar of its own. */
  public static final class Job {
    private Job() {}

    public static void main(String[] arguments) {
      System.out.println(new Step());
    }
  }

  public static final class Step {
    @Override
    public String toString() {
      return "step";
    }
  }

  private SharedState() {}

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "jar" -> readWhileAnotherLoaderCloses(Path.of(arguments[1]).toUri().toURL());
      case "fork" -> {
        Hip.call("hipSetDevice", 0);
        System.out.println(Vendor.call("fork_worker"));
        Hip.call("hipSetDevice", 1);
        Runtime.getRuntime().halt(0);
      }
      case "network" -> {
        Hip.call("hipSetDevice", 0);
        System.setProperty("java.net.preferIPv4Stack", "true");
      }
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void readWhileAnotherLoaderCloses(URL jar) throws Exception {
    try (URLClassLoader kept = new URLClassLoader(new URL[] {jar}, null);
        InputStream data = kept.getResourceAsStream("data")) {
      try (URLClassLoader job = new URLClassLoader(new URL[] {jar}, null)) {
        job.loadClass(SharedState.class.getName() + "$Job")
            .getMethod("main", String[].class)
            .invoke(null, (Object) null);
      }
      System.out.println(data.readAllBytes().length);
    }
  }
}
