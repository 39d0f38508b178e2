package dev.hiptrace.agent.jdk;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Constructor;
import java.util.Set;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** What is done in one way on JDK 8, and in another from JDK 9 on. */
public interface Jdk {
  /** FFM is a preview there. The agent instruments it, but does not rely on it. */
  int FIRST_WITH_LINKER = 21;

  int FIRST_WITH_FFM = 22;

  /** The running JDK's feature release, such as 8 or 25. */
  static int release() {
    String version = System.getProperty("java.specification.version");
    return version.equals("1.8") ? 8 : Integer.parseInt(version);
  }

  static Jdk running() throws ReflectiveOperationException {
    return release() == 8 ? new Jdk8() : create("dev.hiptrace.agent.jdk.ModularJdk", Jdk.class);
  }

  /**
   * Makes an object of a class that this code cannot name, since it is private or needs a later
   * JDK.
   */
  static <T> T create(String className, Class<T> type) throws ReflectiveOperationException {
    Constructor<? extends T> constructor =
        Class.forName(className).asSubclass(type).getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }

  /** Opens packages of {@code java.base} to the agent's loader, and to no other. */
  void openToAgent(Instrumentation jvm, String... packages);

  /**
   * Defines a class in {@code java.lang}, which must have been opened. A boot class path entry
   * would cause a warning about class sharing.
   */
  Class<?> defineInJavaLang(byte[] classFile) throws ReflectiveOperationException;

  /**
   * Makes a thread that inherits no thread-local values. It ignores interrupts: some applications
   * interrupt every thread, which would close a queue's channel.
   */
  Thread newThread(ThreadGroup group, String name, Runnable task);

  /** Names the innermost method on this thread's stack, past those of the given classes. */
  @Nullable String callerOf(Set<String> classNames);

  Checksum newCrc32c();
}
