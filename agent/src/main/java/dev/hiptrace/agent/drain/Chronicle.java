package dev.hiptrace.agent.drain;

import dev.hiptrace.agent.jdk.Jdk;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.instrument.Instrumentation;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * What the agent's copy of Chronicle gets in place of the JVM's properties, streams and shutdown
 * hooks; {@code LibraryRewriter} redirects its calls here. Left alone, it prints warnings, sets
 * properties and copies {@code ./system.properties} into the JVM's.
 */
public final class Chronicle {
  public static final PrintStream SILENT =
      new PrintStream(
          new OutputStream() {
            @Override
            public void write(int discarded) {}

            @Override
            public void write(byte[] discarded, int offset, int length) {}
          });

  private static final Properties PROPERTIES = new Properties();

  private Chronicle() {}

  public static void prepare(Jdk jdk, Instrumentation jvm, long pid) {
    PROPERTIES.setProperty("pid", Long.toString(pid));
    jdk.openToAgent(
        jvm,
        "java.lang.reflect",
        "java.io",
        "java.nio",
        "java.util",
        "sun.nio.ch",
        "jdk.internal.misc",
        "jdk.internal.ref");
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith("java.")
          || name.startsWith("os.")
          || name.startsWith("user.")
          || name.equals("sun.arch.data.model")) {
        PROPERTIES.setProperty(name, System.getProperty(name, ""));
      }
    }
    PROPERTIES.setProperty("system.properties", "/dev/null");
    PROPERTIES.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    PROPERTIES.setProperty("chronicle.disk.monitor.disable", "true");
    PROPERTIES.setProperty("chronicle.announcer.disable", "true");
    PROPERTIES.setProperty("chronicle.analytics.disable", "true");
    PROPERTIES.setProperty("background.releaser", "false");
    PROPERTIES.setProperty("background.releaser.thread", "false");
    PROPERTIES.setProperty("disable.discard.warning", "true");
  }

  public static Properties getProperties() {
    return PROPERTIES;
  }

  public static @Nullable String getProperty(String name) {
    return PROPERTIES.getProperty(name);
  }

  public static @Nullable String getProperty(String name, @Nullable String byDefault) {
    return PROPERTIES.getProperty(name, byDefault);
  }

  public static @Nullable String setProperty(String name, String value) {
    return (String) PROPERTIES.setProperty(name, value);
  }

  public static @Nullable String clearProperty(String name) {
    return (String) PROPERTIES.remove(name);
  }

  public static boolean getBoolean(String name) {
    return Boolean.parseBoolean(getProperty(name));
  }

  /** No number is set. */
  public static Integer getInteger(String name, int byDefault) {
    return byDefault;
  }

  public static Long getLong(String name, long byDefault) {
    return byDefault;
  }

  /** The JDK's method sets user.timezone. */
  public static TimeZone getDefault() {
    return TimeZone.getTimeZone(ZoneOffset.UTC);
  }

  /** With a locale, the JDK would choose its locale data, once, before the application could. */
  @SuppressWarnings("AnnotateFormatMethod")
  public static String format(String format, Object... arguments) {
    return String.format((Locale) null, format, arguments);
  }

  /** What Chronicle asks of {@code RuntimeMXBean}. */
  public interface RuntimeFacts {
    default List<String> getInputArguments() {
      return Collections.emptyList();
    }

    default String getName() {
      return PROPERTIES.getProperty("pid") + "@localhost";
    }
  }

  public static RuntimeFacts getRuntimeMXBean() {
    return new RuntimeFacts() {};
  }

  public static void addShutdownHook(Runtime runtime, Thread hook) {}

  /** Array offsets are ints in some releases of the JDK and longs in others. */
  public static int unsafeConstant(String name) throws ReflectiveOperationException {
    return ((Number) Class.forName("jdk.internal.misc.Unsafe").getField(name).get(null)).intValue();
  }

  public static int arrayBaseOffset(Object unsafe, Class<?> type)
      throws ReflectiveOperationException {
    return ((Number)
            unsafe.getClass().getMethod("arrayBaseOffset", Class.class).invoke(unsafe, type))
        .intValue();
  }
}
