package dev.hiptrace.packaging;

/**
 * The JDKs that need classes of their own, since their {@code Unsafe} differs. The jar holds a
 * class in a variant's folder only where it is not the same as on current JDKs.
 */
enum Variant {
  CURRENT(""),
  /** JDK 9 to 11. */
  JDK_9("jdk9/"),
  JDK_8("jdk8/");

  /** As {@code AgentLoader} names it. */
  final String folder;

  Variant(String folder) {
    this.folder = folder;
  }

  String unsafe() {
    return this == JDK_8 ? "sun/misc/Unsafe" : "jdk/internal/misc/Unsafe";
  }

  /** The name here of one of {@code sun.misc.Unsafe}'s methods. */
  String unsafeMethod(String name) {
    if (this == JDK_8) {
      return name;
    }
    String renamed =
        name.replaceAll("^putOrdered(.*)", "put$1Release")
            .replace("compareAndSwap", "compareAndSet");
    return this == JDK_9 ? renamed : renamed.replace("Object", "Reference");
  }
}
