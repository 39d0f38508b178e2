package dev.hiptrace.it.styles;

/** Two loops in a running main, one after the other, and a caller that first appears late. */
public final class LongLoops {
  public static final int SECOND_LOOP_FROM = 50_000;
  public static final int LATECOMER_FROM = 90_000;
  public static final int LAUNCHES = 100_000;

  private LongLoops() {}

  public static void main(String[] arguments) throws Throwable {
    Launcher launcher = Launcher.named(arguments[0]);
    Class<?> lateClass = Class.forName(LongLoops.class.getName() + "$Latecomer");
    Launcher late =
        (Launcher) lateClass.getDeclaredConstructor(Launcher.class).newInstance(launcher);
    for (int i = 0; i < SECOND_LOOP_FROM; i++) {
      launcher.launch(); // first loop
    }
    for (int i = SECOND_LOOP_FROM; i < LAUNCHES; i++) {
      (i < LATECOMER_FROM ? launcher : late).launch(); // second loop
    }
  }

  record Latecomer(Launcher launcher) implements Launcher {
    @Override
    public int launch() throws Throwable {
      return launcher.launch(); // late site
    }
  }
}
