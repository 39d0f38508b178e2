package dev.hiptrace.it.styles;

/** One way to launch a kernel from Java. */
public interface Launcher {
  /** Returns HIP's status. */
  int launch() throws Throwable;

  /** By reflection, so that the agent cannot foresee it from the main class. */
  static Launcher named(String style) throws ReflectiveOperationException {
    return Class.forName(Launcher.class.getPackageName() + "." + style)
        .asSubclass(Launcher.class)
        .getDeclaredConstructor()
        .newInstance();
  }
}
