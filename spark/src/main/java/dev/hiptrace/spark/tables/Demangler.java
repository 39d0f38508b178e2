package dev.hiptrace.spark.tables;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.text.KernelNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link KernelNames} in a class loader of its own. It needs JNA, which cannot be renamed, and
 * which on Spark's class path would take the place of the application's own.
 */
final class Demangler {
  private static final int MAX_REMEMBERED = 1 << 16;
  private static final Map<String, String> NAMES = new ConcurrentHashMap<>();

  /** Loaded only when a trace has a mangled name. */
  private static final class Isolated {
    static final @Nullable Method DEMANGLE = load();
  }

  private Demangler() {}

  /** Returns the symbol if it is no C++ name, or cannot be demangled here. */
  static String demangle(String symbol) {
    if (!symbol.startsWith("_Z")) {
      return symbol;
    }
    String known = NAMES.get(symbol);
    if (known != null) {
      return known;
    }
    if (NAMES.size() >= MAX_REMEMBERED) {
      NAMES.clear();
    }
    return NAMES.computeIfAbsent(symbol, Demangler::call);
  }

  private static String call(String symbol) {
    try {
      Method method = Isolated.DEMANGLE;
      return method == null ? symbol : (String) method.invoke(null, symbol);
    } catch (ReflectiveOperationException e) {
      return symbol;
    }
  }

  private static @Nullable Method load() {
    Set<String> properties = System.getProperties().stringPropertyNames();
    try (InputStream jna = requireNonNull(Demangler.class.getResourceAsStream("jna.jar"))) {
      Path jar = Files.createTempFile("hiptrace-jna", ".jar");
      jar.toFile().deleteOnExit();
      try (OutputStream out = Files.newOutputStream(jar)) {
        jna.transferTo(out);
      }
      URL[] urls = {
        Demangler.class.getProtectionDomain().getCodeSource().getLocation(), jar.toUri().toURL()
      };
      Class<?> names =
          new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())
              .loadClass(KernelNames.class.getName());
      names.getMethod("canDemangle").invoke(null);
      return names.getMethod("demangle", String.class);
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      System.err.println("hiptrace: kernels keep their mangled names (" + e + ").");
      return null;
    } finally {
      // The settings that it has made for its own JNA must not reach the application's.
      System.getProperties().stringPropertyNames().stream()
          .filter(name -> name.startsWith("jna.") && !properties.contains(name))
          .forEach(System::clearProperty);
    }
  }
}
