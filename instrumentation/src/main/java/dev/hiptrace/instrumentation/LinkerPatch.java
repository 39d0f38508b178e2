package dev.hiptrace.instrumentation;

import dev.hiptrace.hooks.HiptraceHooks;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Passes each handle that the JDK's linker makes through {@link HiptraceHooks#linked}. */
final class LinkerPatch extends Patch {
  LinkerPatch() {
    super("jdk/internal/foreign/abi/AbstractLinker", "GPU calls through FFM may be missed");
  }

  /** The previews before JDK 21 have another linker under the same name. */
  @Override
  boolean fitsThisJdk() {
    String release = System.getProperty("java.specification.version");
    return !release.equals("19") && !release.equals("20");
  }

  @Override
  byte[] apply(byte[] bytes) {
    return Visitor.apply(bytes);
  }

  private static final class Visitor extends ClassFiles.Rewriter {

    private static final String LINKED =
        "(Ljava/lang/invoke/MethodHandle;Ljava/lang/Object;Ljava/lang/Object;[Ljava/lang/Object;)"
            + "Ljava/lang/invoke/MethodHandle;";

    static byte[] apply(byte[] bytes) {
      return ClassFiles.rewrite(bytes, new Visitor());
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String generic, String[] thrown) {
      MethodVisitor next = super.visitMethod(access, name, descriptor, generic, thrown);
      if (!name.equals("downcallHandle")) {
        return next;
      }
      int parameters = Type.getArgumentCount(descriptor);
      return new MethodVisitor(Opcodes.ASM9, next) {
        @Override
        public void visitInsn(int opcode) {
          if (opcode == Opcodes.ARETURN) {
            if (parameters == 2) {
              super.visitInsn(Opcodes.ACONST_NULL);
            }
            for (int local = 1; local <= parameters; local++) {
              super.visitVarInsn(Opcodes.ALOAD, local);
            }
            super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, "linked", LINKED, false);
          }
          super.visitInsn(opcode);
        }

        @Override
        public void visitMaxs(int maxStack, int maxLocals) {
          super.visitMaxs(maxStack + 3, maxLocals);
        }
      };
    }
  }
}
