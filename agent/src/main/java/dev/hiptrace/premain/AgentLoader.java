package dev.hiptrace.premain;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/**
 * Loads the agent and its libraries from entries that no other loader takes for classes, and sees
 * none of the application's.
 */
final class AgentLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final JarFile jar;

  /** Where the classes lie that differ on this JDK. See {@code Variant}, in the build step. */
  private final @Nullable String variant;

  AgentLoader(JarFile jar) {
    super(jdkLoader());
    String release = System.getProperty("java.specification.version");
    variant = release.equals("1.8") ? "jdk8" : Integer.parseInt(release) <= 11 ? "jdk9" : null;
    this.jar = jar;
  }

  /** The platform loader, or on JDK 8 the extension loader. */
  private static ClassLoader jdkLoader() {
    ClassLoader loader = getSystemClassLoader();
    while (loader.getParent() != null) {
      loader = loader.getParent();
    }
    return loader;
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    ZipEntry entry = entry(name.replace('.', '/') + ".class");
    if (entry == null) {
      throw new ClassNotFoundException(name);
    }
    byte[] bytes = new byte[(int) entry.getSize()];
    try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
      in.readFully(bytes);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
    // With no code source, coverage agents leave the class alone.
    return defineClass(name, bytes, 0, bytes.length);
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    ZipEntry entry = entry(name);
    try {
      return entry == null ? null : jar.getInputStream(entry);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable ZipEntry entry(String name) {
    ZipEntry own =
        variant == null ? null : jar.getEntry("hiptrace/" + variant + "/" + name + ".data");
    return own != null ? own : jar.getEntry("hiptrace/" + name + ".data");
  }
}
