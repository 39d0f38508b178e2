package dev.hiptrace.agent.probe;

import dev.hiptrace.agent.jdk.Jdk;
import dev.hiptrace.agent.jdk.PrivateFiles;
import dev.hiptrace.agent.jdk.Resources;
import dev.hiptrace.agent.messages.Messages;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Gets the hooks into {@code java.base}, and the probe out of the jar and into the process. */
public final class ProbeLibrary {
  private ProbeLibrary() {}

  public static void defineHooks(Jdk jdk, Instrumentation jvm)
      throws IOException, ReflectiveOperationException {
    jdk.openToAgent(jvm, "java.lang");
    define(jdk, "HiptraceListener", "HiptraceChain", "HiptraceHooks", "HiptraceLoader");
    if (Jdk.release() >= Jdk.FIRST_WITH_LINKER) {
      define(jdk, "HiptraceNativeAccess", "HiptraceJavaBase");
    }
  }

  /** Those for contexts and ids. */
  public static void defineTagHooks(Jdk jdk) throws IOException, ReflectiveOperationException {
    define(jdk, "HiptraceTags$Pair", "HiptraceTags", "HiptraceTag$Ending", "HiptraceTag");
    define(jdk, "HiptraceTagWords", "HiptraceSpans", "HiptraceTagStack");
    define(jdk, "HiptracePending$Entry", "HiptracePending");
    define(jdk, "HiptraceHandOver$Tagged", "HiptraceHandOver");
  }

  private static void define(Jdk jdk, String... names)
      throws IOException, ReflectiveOperationException {
    for (String name : names) {
      Class<?> defined = jdk.defineInJavaLang(Resources.read("java/lang/" + name + ".class"));
      // Left to the application's first scope, an initialiser could fail there on a full stack.
      Class.forName(defined.getName(), true, null);
    }
  }

  /** Tries each folder in turn, since any may be read-only or mounted {@code noexec}. */
  public static void load(Path out) throws IOException, ReflectiveOperationException {
    byte[] library = Resources.read("probe/" + System.getProperty("os.arch") + "/libhiptrace.so");
    List<String> failures = new ArrayList<>();
    for (Path parent :
        Arrays.asList(
            Paths.get(System.getProperty("java.io.tmpdir")), Paths.get("/dev/shm"), out)) {
      try {
        loadFrom(parent.equals(out) ? Files.createDirectories(out) : parent, library);
        return;
      } catch (IOException | UnsatisfiedLinkError e) {
        failures.add(
            parent + ": " + (e instanceof IOException ? Messages.reason(e) : e.getMessage()));
      }
    }
    throw new IOException(
        "cannot load the probe ("
            + String.join("; ", failures)
            + "); set -Djava.io.tmpdir to a writable folder that is not mounted noexec");
  }

  private static void loadFrom(Path parent, byte[] library)
      throws IOException, ReflectiveOperationException {
    // Files.createTempDirectory would start the security providers, which takes longer than all
    // this. A name that is taken makes the next line fail, so it need not be secret.
    Path folder = PrivateFiles.createFolder(parent.resolve(".hiptrace-" + System.nanoTime()));
    Path file = folder.resolve("libhiptrace.so").toAbsolutePath();
    try {
      // A stream, since an interrupt would close a channel.
      try (OutputStream out = new FileOutputStream(file.toFile())) {
        out.write(library);
      }
      loader().accept(file.toString());
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }

  @SuppressWarnings("unchecked")
  private static Consumer<String> loader() throws ReflectiveOperationException {
    return Jdk.create("java.lang.HiptraceLoader", Consumer.class);
  }

  /** Only once the probe is loaded. */
  public static Probe connect() throws ReflectiveOperationException {
    return new NativeProbe(
        Jdk.release() >= Jdk.FIRST_WITH_FFM
            ? Jdk.create("dev.hiptrace.agent.ffm.FfmBridge", Bridge.class)
            : new JniBridge());
  }

  /** Only once the probe is loaded, and on a JDK that has a linker. */
  public static HandleWrapper handleWrapper() throws ReflectiveOperationException {
    return Jdk.create("dev.hiptrace.agent.ffm.Downcalls", HandleWrapper.class);
  }
}
