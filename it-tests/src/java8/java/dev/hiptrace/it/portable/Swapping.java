package dev.hiptrace.it.portable;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.concurrent.CompletableFuture;

/**
 * Swaps two classes as a debugger does, at the times when the agent would retransform them. Prints
 * which code each has in the end.
 */
public final class Swapping {
  private static final long LEARNING_MS = 1000;

  private static Instrumentation jvm;

  /** Learned, swapped, and learned again. */
  static final class Before {
    private Before() {}

    static void first(Runnable work) {
      work.run();
    }

    static void second(Runnable work) {
      work.run();
    }

    static String code() {
      return "old code";
    }
  }

  /** Learned while it is being swapped. */
  static final class During {
    private During() {}

    static void first(Runnable work) {
      work.run();
    }

    static String code() {
      return "old code";
    }
  }

  private Swapping() {}

  public static void premain(String options, Instrumentation instrumentation) {
    jvm = instrumentation;
  }

  public static void main(String[] arguments) throws Exception {
    Gpu gpu = Gpu.open();
    Runnable launch = () -> Gpu.check(gpu.launch());
    Before.first(launch);
    letTheAgentLearn();
    swap(Before.class);
    Before.second(launch);
    letTheAgentLearn();

    During.first(() -> {});
    jvm.addTransformer(
        new ClassFileTransformer() {
          @Override
          public byte[] transform(
              ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
            if (old == During.class) {
              CompletableFuture.runAsync(() -> During.first(launch)).join();
              letTheAgentLearn();
            }
            return null;
          }
        });
    swap(During.class);
    letTheAgentLearn();
    System.out.println("before: " + Before.code() + ", during: " + During.code());
  }

  private static void swap(Class<?> type) throws Exception {
    String file = "/" + type.getName().replace('.', '/') + ".class";
    String code =
        new String(Files.readAllBytes(Paths.get(type.getResource(file).toURI())), ISO_8859_1);
    jvm.redefineClasses(
        new ClassDefinition(type, code.replace("old code", "new code").getBytes(ISO_8859_1)));
  }

  private static void letTheAgentLearn() {
    try {
      Thread.sleep(LEARNING_MS);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
