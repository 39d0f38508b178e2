package dev.hiptrace.instrumentation;

import dev.hiptrace.hooks.HiptraceHooks;
import java.lang.reflect.Method;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Makes each method of the API's {@code Recorder} call the hook of the same name. */
final class RecorderPatch extends Patch {
  RecorderPatch() {
    super("dev/hiptrace/Recorder", "The Hiptrace API does nothing");
  }

  @Override
  byte[] apply(byte[] bytes) {
    return Visitor.apply(bytes);
  }

  private static final class Visitor extends ClassFiles.Rewriter {

    static byte[] apply(byte[] bytes) {
      return ClassFiles.rewrite(bytes, new Visitor());
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String name, String descriptor, String generic, String[] thrown) {
      MethodVisitor method = super.visitMethod(access, name, descriptor, generic, thrown);
      if (!hasHook(name, descriptor)) {
        return method;
      }
      method.visitCode();
      int slots = 0;
      for (Type argument : Type.getArgumentTypes(descriptor)) {
        method.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slots);
        slots += argument.getSize();
      }
      method.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, name, descriptor, false);
      method.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
      method.visitMaxs(slots + 2, slots);
      method.visitEnd();
      return null;
    }

    /** The application's copy of the API may be newer than the agent, or another agent's work. */
    private static boolean hasHook(String name, String descriptor) {
      for (Method hook : HiptraceHooks.class.getMethods()) {
        if (hook.getName().equals(name) && Type.getMethodDescriptor(hook).equals(descriptor)) {
          return true;
        }
      }
      return false;
    }
  }
}
