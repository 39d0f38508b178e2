package dev.hiptrace.instrumentation;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Reads the class files near a main class before they are loaded. Callers load before the code that
 * they call, and a running {@code main} can never gain a scope, so this is its one chance.
 */
final class LookAhead {
  private static final int MAX_CLASSES_AT_ONCE = 128;

  /** Libraries have main methods too, and must not slow a start down. */
  private final AtomicInteger classesLeft = new AtomicInteger(2 * MAX_CLASSES_AT_ONCE);

  /** Returns the classes that the root leads to, or none if none of them leaves Java. */
  Collection<ClassScan> from(String rootName, ClassScan root, ClassLoader loader) {
    Set<String> seen = new HashSet<>();
    seen.add(rootName);
    List<ClassScan> found = new ArrayList<>();
    found.add(root);
    boolean leavesJava = false;
    for (int next = 0; next < found.size(); next++) {
      ClassScan scan = found.get(next);
      leavesJava |= scan.namesGpu() || scan.leavesJava();
      for (String name : scan.references()) {
        if (found.size() < MAX_CLASSES_AT_ONCE
            && seen.add(name)
            && classesLeft.getAndDecrement() > 0) {
          read(name, loader, found);
        }
      }
    }
    return leavesJava ? found : Collections.emptyList();
  }

  private static void read(String name, ClassLoader loader, List<ClassScan> into) {
    try {
      URL location = loader.getResource(name + ".class");
      if (location == null) {
        return;
      }
      // A cached jar is shared with the application, and a loader that has read from it closes it.
      URLConnection connection = location.openConnection();
      connection.setUseCaches(false);
      try (InputStream in = connection.getInputStream()) {
        into.add(new ClassScan(Streams.readAll(in)));
      }
    } catch (IOException | RuntimeException unreadable) {
      // Stack walks will find it if it matters.
    }
  }
}
