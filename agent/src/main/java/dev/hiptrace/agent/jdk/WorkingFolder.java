package dev.hiptrace.agent.jdk;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;

/**
 * Names files under a working folder that Java cannot spell, as when its name is not ASCII and the
 * locale is C. Java would take a misspelled one for it.
 */
public final class WorkingFolder {
  private static final String ALIAS = "/proc/self/cwd";

  private WorkingFolder() {}

  /** An absolute path that leads to the same file. */
  public static Path resolve(Path path) {
    String spelled = System.getProperty("user.dir", "");
    boolean isMisspelled = (spelled.indexOf('\uFFFD') >= 0 || spelled.indexOf('?') >= 0);
    return isMisspelled ? Paths.get(ALIAS).resolve(path) : path.toAbsolutePath();
  }

  /** Takes the dots out of a path from {@link #resolve}, where that leaves it the same file. */
  public static Path tidy(Path path) {
    return path.startsWith(ALIAS) ? path : path.normalize();
  }

  /** How to show a path from {@link #resolve} to the user. */
  public static String describe(Path path) {
    if (!path.startsWith(ALIAS)) {
      return path.toString();
    }
    try {
      // A URI keeps the name's bytes.
      return Paths.get(ALIAS).toRealPath().toUri().getPath() + Paths.get(ALIAS).relativize(path);
    } catch (IOException gone) {
      return path.toString();
    }
  }
}
