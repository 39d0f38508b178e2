package dev.hiptrace.agent.jdk;

import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** JDK 9 and later. */
final class ModularJdk implements Jdk {
  @Override
  public void openToAgent(Instrumentation jvm, String... packages) {
    Map<String, Set<Module>> opened = new HashMap<>();
    for (String name : packages) {
      opened.put(name, Set.of(ModularJdk.class.getModule()));
    }
    jvm.redefineModule(Object.class.getModule(), Set.of(), opened, opened, Set.of(), Map.of());
  }

  @Override
  public Class<?> defineInJavaLang(byte[] classFile) throws IllegalAccessException {
    return MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
        .defineClass(classFile);
  }

  @Override
  public Thread newThread(ThreadGroup group, String name, Runnable task) {
    return new Thread(group, task, name, 0, false) {
      @Override
      public void interrupt() {}
    };
  }

  @Override
  public @Nullable String callerOf(Set<String> classNames) {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .skip(1)
                    .dropWhile(frame -> classNames.contains(frame.getClassName()))
                    .findFirst())
        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
        .orElse(null);
  }

  @Override
  public Checksum newCrc32c() {
    return new CRC32C();
  }
}
