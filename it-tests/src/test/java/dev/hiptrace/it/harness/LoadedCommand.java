package dev.hiptrace.it.harness;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The built command's jars, loaded once into the tests' JVM, apart from the tests' libraries. */
final class LoadedCommand {
  private static final Method RUN = load();

  private LoadedCommand() {}

  /** One at a time, as the command expects to have its classes to itself. */
  static synchronized Output run(String... arguments) {
    Writer out = new StringWriter();
    Writer err = new StringWriter();
    try {
      int exitCode = (int) RUN.invoke(null, out, err, arguments);
      return new Output(exitCode, out.toString(), err.toString());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the built command did not return", e);
    }
  }

  private static Method load() {
    List<URL> urls = new ArrayList<>();
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(Build.DIST.resolve("lib/cli"))) {
      for (Path jar : jars) {
        urls.add(jar.toUri().toURL());
      }
      return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())
          .loadClass("dev.hiptrace.replay.Main")
          .getMethod("run", Writer.class, Writer.class, String[].class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the built command cannot be loaded", e);
    }
  }
}
