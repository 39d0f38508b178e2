package dev.hiptrace.instrumentation;

/**
 * A change to one class that is known by name. {@link Transformer} lists them. Every JVM loads
 * these classes, so each keeps its use of ASM in a class of its own.
 */
abstract class Patch {
  /** The internal name. */
  final String target;

  /** What the user loses if the change fails. */
  final String loss;

  Patch(String target, String loss) {
    this.target = target;
    this.loss = loss;
  }

  /** Whether this JDK's class of that name is the one meant. */
  boolean fitsThisJdk() {
    return true;
  }

  abstract byte[] apply(byte[] bytes);
}
