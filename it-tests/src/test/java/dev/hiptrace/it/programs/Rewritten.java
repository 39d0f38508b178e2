package dev.hiptrace.it.programs;

import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Runs a class with other line numbers, each of which is also the value of the calls made there.
 */
public final class Rewritten {
  public static final int CALLS = 20_000;

  /** What kotlinc writes when lines 13 and 17 have inlined two and three lines. */
  private static final String KOTLIN_MAP =
      """
      SMAP
      Model.kt
      Kotlin
      *S Kotlin
      *F
      + 1 Model.kt
      Model
      *L
      1#1,899:1
      3#1,5:900
      *S KotlinDebug
      *F
      + 1 Model.kt
      Model
      *L
      13#1:900,2
      17#1,3:902
      *E
      """;

  private static Instrumentation jvm;

  public static final class Model {
    private Model() {}

    static void step(int tag) {
      Hip.call("hipMemset", 0, tag, 0);
    }
  }

  private Rewritten() {}

  public static void premain(String options, Instrumentation instrumentation) {
    jvm = instrumentation;
  }

  /** Takes the lines to swap in, one after the other. */
  public static void main(String[] lines) throws Exception {
    for (String text : lines) {
      int line = Integer.parseInt(text);
      jvm.redefineClasses(new ClassDefinition(Model.class, modelAt(line)));
      for (int i = 0; i < CALLS; i++) {
        Model.step(line);
      }
    }
  }

  private static byte[] modelAt(int line) throws IOException {
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(Model.class.getName())
        .accept(
            new ClassVisitor(Opcodes.ASM9, writer) {
              @Override
              public void visitSource(String file, String map) {
                super.visitSource(file, KOTLIN_MAP);
              }

              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String type, String generic, String[] thrown) {
                return new MethodVisitor(
                    Opcodes.ASM9, super.visitMethod(access, name, type, generic, thrown)) {
                  @Override
                  public void visitLineNumber(int original, Label start) {
                    super.visitLineNumber(line, start);
                  }
                };
              }
            },
            0);
    return writer.toByteArray();
  }
}
