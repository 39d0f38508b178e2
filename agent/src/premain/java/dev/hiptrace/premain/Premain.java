package dev.hiptrace.premain;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** The agent's entry point: with its loader, all of it that is on the application's class path. */
public final class Premain {
  private static final int OLDEST_JDK = 22;

  private static @Nullable Method start;

  private Premain() {}

  public static void premain(@Nullable String options, Instrumentation instrumentation) {
    start(options, instrumentation, false);
  }

  public static void agentmain(@Nullable String options, Instrumentation instrumentation) {
    start(options, instrumentation, true);
  }

  private static synchronized void start(
      @Nullable String options, Instrumentation instrumentation, boolean attached) {
    String jdk = System.getProperty("java.specification.version");
    try {
      if (jdk.startsWith("1.") || Integer.parseInt(jdk) < OLDEST_JDK) {
        System.err.println(
            "hiptrace: needs JDK "
                + OLDEST_JDK
                + " or later, and this is "
                + jdk
                + ". Tracing is off.");
        return;
      }
      if (start == null) {
        URL jar = Premain.class.getProtectionDomain().getCodeSource().getLocation();
        start =
            new AgentLoader(new JarFile(new File(jar.toURI())))
                .loadClass("dev.hiptrace.agent.Agent")
                .getMethod("start", String.class, Instrumentation.class, boolean.class);
      }
      start.invoke(null, options == null ? "" : options, instrumentation, attached);
    } catch (Throwable failure) {
      // An exception from premain would end the JVM.
      Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
      System.err.println("hiptrace: cannot start (" + cause + "). Tracing is off.");
    }
  }
}
