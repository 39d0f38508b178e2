package dev.hiptrace.instrumentation;

import dev.hiptrace.hooks.HiptraceHooks;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Makes OpenTelemetry set its current context through {@link HiptraceHooks#setTelemetry}. */
final class TelemetryPatch extends Patch {
  static final String STORAGE = "io/opentelemetry/context/ThreadLocalContextStorage";

  /** OpenTelemetry's agent keeps this copy on the boot class path, for the application's too. */
  static final String AGENTS_STORAGE = "io/opentelemetry/javaagent/shaded/" + STORAGE;

  /** Sets the earlier context again. */
  static final String SCOPE = "$ScopeImpl";

  TelemetryPatch(String target) {
    super(target, "OpenTelemetry's ids are not recorded");
  }

  @Override
  byte[] apply(byte[] bytes) {
    return Visitor.apply(bytes, target);
  }

  private static final class Visitor extends ClassFiles.Rewriter {
    private static final String SET_TELEMETRY =
        "(Ljava/lang/ThreadLocal;Ljava/lang/Object;Ljava/lang/Class;)V";

    private final String target;

    private Visitor(String target) {
      this.target = target;
    }

    static byte[] apply(byte[] bytes, String target) {
      return ClassFiles.rewrite(bytes, new Visitor(target));
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String generic, String[] thrown) {
      return new MethodVisitor(
          Opcodes.ASM9, super.visitMethod(access, name, descriptor, generic, thrown)) {
        @Override
        public void visitMethodInsn(
            int opcode, String owner, String callee, String type, boolean onInterface) {
          if (owner.equals("java/lang/ThreadLocal") && callee.equals("set")) {
            super.visitLdcInsn(Type.getObjectType(target));
            super.visitMethodInsn(
                Opcodes.INVOKESTATIC, HOOKS, "setTelemetry", SET_TELEMETRY, false);
          } else {
            super.visitMethodInsn(opcode, owner, callee, type, onInterface);
          }
        }

        @Override
        public void visitMaxs(int maxStack, int maxLocals) {
          super.visitMaxs(maxStack + 1, maxLocals);
        }
      };
    }
  }
}
