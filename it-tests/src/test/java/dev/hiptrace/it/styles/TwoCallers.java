package dev.hiptrace.it.styles;

/**
 * Two callers behind shared wrappers. Of each five launches the first makes two, and the second
 * three.
 */
public final class TwoCallers {
  private TwoCallers() {}

  public static void main(String[] arguments) throws Throwable {
    Wrapper wrapper = new Wrapper(Launcher.named(arguments[0]));
    for (int round = 0; round < Integer.parseInt(arguments[1]) / 5; round++) {
      First.work(wrapper);
      Second.work(wrapper);
    }
  }

  public static final class First {
    private First() {}

    static void work(Wrapper wrapper) throws Throwable {
      wrapper.submit(); // first site
      wrapper.submit(); // second site
    }
  }

  public static final class Second {
    private Second() {}

    static void work(Wrapper wrapper) throws Throwable {
      for (int i = 0; i < 3; i++) {
        wrapper.submit(); // third site
      }
    }
  }

  record Wrapper(Launcher launcher) {
    void submit() throws Throwable {
      checked();
    }

    private void checked() throws Throwable {
      if (launcher.launch() != 0) {
        throw new IllegalStateException();
      }
    }
  }
}
