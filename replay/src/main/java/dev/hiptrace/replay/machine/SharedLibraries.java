package dev.hiptrace.replay.machine;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import java.util.Optional;

/** Opens this machine's shared libraries. It uses JNA, because Java 17 has no FFM. */
public final class SharedLibraries {
  static {
    // Left alone, JNA would make a folder in the user's home, and run ldconfig.
    CodeFolder.find()
        .ifPresent(folder -> System.getProperties().putIfAbsent("jna.tmpdir", folder.toString()));
    System.getProperties().putIfAbsent("jna.platform.library.path", "");
  }

  private SharedLibraries() {}

  /** Takes a path, or a name for the loader to look for. Empty if it cannot be loaded. */
  public static Optional<NativeLibrary> open(String name) {
    try {
      return Optional.of(NativeLibrary.getInstance(name));
    } catch (LinkageError absent) {
      return Optional.empty();
    }
  }

  /** Looks in the library, and in those that it depends on. */
  public static Optional<Function> function(NativeLibrary library, String name) {
    try {
      return Optional.of(library.getFunction(name));
    } catch (UnsatisfiedLinkError absent) {
      return Optional.empty();
    }
  }
}
