package dev.hiptrace.instrumentation;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** A class's methods, by name and descriptor. */
final class ClassModel {
  final ClassScan scan;
  final String name;
  final List<String> supertypes = new ArrayList<>();
  final Map<String, MethodModel> methods = new LinkedHashMap<>();
  private @Nullable MethodModel current;

  ClassModel(ClassScan scan) {
    this.scan = scan;
    ClassReader reader =
        new ClassReader(ClassFiles.readable(scan.bytes)) {
          @Override
          protected void readBytecodeInstructionOffset(int offset) {
            requireNonNull(current).codeBytes = offset + 1;
          }
        };
    name = reader.getClassName();
    supertypes.add(String.valueOf(reader.getSuperName()));
    supertypes.addAll(Arrays.asList(reader.getInterfaces()));
    reader.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String method, String descriptor, String generic, String[] thrown) {
            MethodModel model = new MethodModel(access, method);
            methods.put(method + descriptor, model);
            current = model;
            return model;
          }
        },
        ClassReader.SKIP_FRAMES);
  }

  /** Whether it is the code that wraps native functions one by one, and not their user. */
  boolean isBinding() {
    if (scan.hasMain()) {
      return false;
    }
    boolean invokesHandles = false;
    for (MethodModel method : methods.values()) {
      for (MethodModel.Call call : method.calls) {
        invokesHandles |= call.invokesHandle();
      }
    }
    return invokesHandles || scan.hasNativeMethods() || scan.hasGpuString();
  }
}
