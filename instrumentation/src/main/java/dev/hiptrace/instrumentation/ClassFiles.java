package dev.hiptrace.instrumentation;

import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;

/** Reads and writes class files, also those of a JDK that is newer than ByteBuddy. */
final class ClassFiles {
  private static final int VERSION_AT = 7;
  private static final byte NEWEST_KNOWN = (byte) Opcodes.V25;

  private ClassFiles() {}

  /** The same bytes, claiming a version that ByteBuddy accepts. */
  static byte[] readable(byte[] bytes) {
    if (bytes[VERSION_AT] <= NEWEST_KNOWN) {
      return bytes;
    }
    byte[] older = bytes.clone();
    older[VERSION_AT] = NEWEST_KNOWN;
    return older;
  }

  /** Undoes {@link #readable} in what was made of its result. */
  static byte[] withVersionOf(byte[] original, byte[] rewritten) {
    rewritten[VERSION_AT] = original[VERSION_AT];
    return rewritten;
  }

  /** Passes a class through a visitor. */
  static byte[] rewrite(byte[] bytes, Rewriter rewriter) {
    ClassReader reader = new ClassReader(readable(bytes));
    ClassWriter writer = new ClassWriter(reader, 0);
    rewriter.writeTo(writer);
    reader.accept(rewriter, ClassReader.EXPAND_FRAMES);
    return withVersionOf(bytes, writer.toByteArray());
  }

  /** A visitor that is made before its writer. */
  abstract static class Rewriter extends ClassVisitor {
    static final String HOOKS = "java/lang/HiptraceHooks";

    Rewriter() {
      super(Opcodes.ASM9);
    }

    private void writeTo(ClassWriter writer) {
      cv = writer;
    }
  }
}
