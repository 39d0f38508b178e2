package dev.hiptrace.premain;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** The agent's entry point: with its loader, all of it that is on the application's class path. */
public final class Premain {
  private static @Nullable Class<?> agent;

  private Premain() {}

  public static void premain(@Nullable String options, Instrumentation instrumentation) {
    start(options, instrumentation, "premain");
  }

  public static void agentmain(@Nullable String options, Instrumentation instrumentation) {
    start(options, instrumentation, "agentmain");
  }

  private static synchronized void start(
      @Nullable String options, Instrumentation instrumentation, String entry) {
    try {
      if (agent == null) {
        URL jar = Premain.class.getProtectionDomain().getCodeSource().getLocation();
        agent =
            new AgentLoader(new JarFile(new File(jar.toURI())))
                .loadClass("dev.hiptrace.agent.Agent");
      }
      // With this method's own parameters, for which the JDK has made its reflection code already.
      agent
          .getMethod(entry, String.class, Instrumentation.class)
          .invoke(null, options == null ? "" : options, instrumentation);
    } catch (Throwable failure) {
      // An exception from premain would end the JVM.
      Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
      System.err.println("hiptrace: cannot start (" + cause + "). Tracing is off.");
    }
  }
}
