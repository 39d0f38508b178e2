package dev.hiptrace.premain;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import java.util.jar.JarFile;
import java.util.zip.InflaterInputStream;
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

  /** Where each class begins in the pack, which {@code Pack} makes in the build step. */
  private @Nullable Properties offsets;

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
    String file = name.replace('.', '/') + ".class";
    ZipEntry entry = entry(file);
    if (entry == null && !name.startsWith("net.bytebuddy.")) {
      throw new ClassNotFoundException(name);
    }
    try {
      byte[] bytes =
          entry == null ? unpack(file) : read(jar.getInputStream(entry), (int) entry.getSize());
      // With no code source, coverage agents leave the class alone.
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private byte[] unpack(String file) throws IOException {
    String offset = offsets().getProperty(file);
    try (DataInputStream in = new DataInputStream(jar.getInputStream(entry("pack")))) {
      if (offset == null || in.skipBytes(Integer.parseInt(offset)) != Integer.parseInt(offset)) {
        throw new IOException("it is not in the agent's jar");
      }
      int size = in.readInt();
      return read(new InflaterInputStream(in), size);
    }
  }

  private synchronized Properties offsets() throws IOException {
    if (offsets == null) {
      Properties loaded = new Properties();
      try (InputStream in = jar.getInputStream(entry("pack-offsets"))) {
        loaded.load(in);
      }
      offsets = loaded;
    }
    return offsets;
  }

  private static byte[] read(InputStream source, int size) throws IOException {
    byte[] bytes = new byte[size];
    try (DataInputStream in = new DataInputStream(source)) {
      in.readFully(bytes);
    }
    return bytes;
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
