package dev.hiptrace.it.portable;

import dev.hiptrace.Hiptrace;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Prints what an application could notice of an agent. */
public final class Observer {
  static final class Model implements Serializable {
    final transient Gpu gpu = Gpu.open();

    synchronized void launchAndFail() {
      Gpu.check(gpu.launch());
      Gpu.check(gpu.setDevice(99));
    }
  }

  private static final InheritableThreadLocal<String> INHERITED =
      new InheritableThreadLocal<String>() {
        @Override
        protected String childValue(String parents) {
          System.out.println("a new thread inherits " + parents);
          return parents;
        }
      };

  private Observer() {}

  public static void main(String[] arguments) throws Exception {
    INHERITED.set("a secret");
    Model model = new Model();
    printFailure(model);
    Stream.of(Model.class.getDeclaredMethods(), Model.class.getDeclaredFields())
        .flatMap(Stream::of)
        .map(Object::toString)
        .sorted()
        .forEach(System.out::println);
    System.out.println(ObjectStreamClass.lookup(Model.class).getSerialVersionUID());

    // This starts Chronicle.
    Hiptrace.flush();
    printFailure(model);
    new TreeMap<>(System.getProperties())
        .forEach((name, value) -> System.out.println(name + "=" + value));
    try {
      // JDK 11 warns of this, once, and later ones refuse.
      String.class.getDeclaredField("hash").setAccessible(true);
    } catch (RuntimeException refused) {
      System.out.println(refused.getClass());
    }
    System.exit(3);
  }

  private static void printFailure(Model model) {
    try {
      model.launchAndFail();
    } catch (IllegalStateException e) {
      e.printStackTrace(System.out);
    }
  }
}
