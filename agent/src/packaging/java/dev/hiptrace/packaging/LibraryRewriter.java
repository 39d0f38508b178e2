package dev.hiptrace.packaging;

import dev.hiptrace.agent.drain.Chronicle;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.jar.asm.commons.ClassRemapper;
import net.bytebuddy.jar.asm.commons.Remapper;
import net.bytebuddy.jar.asm.commons.SimpleRemapper;
import org.jspecify.annotations.Nullable;

/** Keeps Chronicle and SLF4J from touching the JVM around them. See {@link Chronicle}. */
final class LibraryRewriter extends ClassVisitor {
  static final String STAND_IN = Type.getInternalName(Chronicle.class);
  private static final String UNSAFE = Variant.CURRENT.unsafe();

  /** Making one sets user.timezone. They serve only to write dates, so each becomes a null. */
  private static final String DATE_FORMAT = "java/text/SimpleDateFormat";

  private final Variant variant;

  private LibraryRewriter(ClassVisitor next, Variant variant) {
    super(Opcodes.ASM9, next);
    this.variant = variant;
  }

  static byte[] rewrite(byte[] bytes, Variant variant) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    Remapper toJavaBase = new SimpleRemapper(Opcodes.ASM9, inJavaBase(variant));
    new ClassReader(bytes)
        .accept(new ClassRemapper(new LibraryRewriter(writer, variant), toJavaBase), 0);
    return writer.toByteArray();
  }

  /**
   * A modular application or a trimmed runtime may have no other module. And on later JDKs the use
   * of sun.misc.Unsafe prints a warning, once, which would hide the application's.
   */
  private static Map<String, String> inJavaBase(Variant variant) {
    Map<String, String> names = new HashMap<>();
    names.put("java/lang/management/ManagementFactory", STAND_IN);
    names.put("java/lang/management/RuntimeMXBean", STAND_IN + "$RuntimeFacts");
    names.put("javax/naming/InvalidNameException", "java/net/URISyntaxException");
    names.put("javax/naming/TimeLimitExceededException", "java/util/concurrent/TimeoutException");
    // It would make the JDK read its security settings, once, and serves only to spread work out.
    names.put("java/security/SecureRandom", "java/util/Random");
    if (variant != Variant.JDK_8) {
      names.put("sun/misc/Unsafe", UNSAFE);
      names.put("sun/misc/Signal", "jdk/internal/misc/Signal");
      names.put("sun/misc/SignalHandler", "jdk/internal/misc/Signal$Handler");
    }
    return names;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String generic, String[] thrown) {
    return new MethodVisitor(
        Opcodes.ASM9, super.visitMethod(access, name, descriptor, generic, thrown)) {
      @Override
      public void visitTypeInsn(int opcode, String type) {
        if (opcode == Opcodes.NEW && type.equals(DATE_FORMAT)) {
          super.visitInsn(Opcodes.ACONST_NULL);
        } else {
          super.visitTypeInsn(opcode, type);
        }
      }

      @Override
      public void visitFieldInsn(int opcode, String owner, String field, String type) {
        if (owner.equals("java/lang/System") && type.equals("Ljava/io/PrintStream;")) {
          super.visitFieldInsn(opcode, STAND_IN, "SILENT", type);
        } else if (owner.equals(UNSAFE) && field.endsWith("_BASE_OFFSET")) {
          super.visitLdcInsn(field);
          super.visitMethodInsn(
              Opcodes.INVOKESTATIC, STAND_IN, "unsafeConstant", "(Ljava/lang/String;)I", false);
        } else {
          super.visitFieldInsn(opcode, owner, field, type);
        }
      }

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String callee, String type, boolean onInterface) {
        String standIn = standInFor(opcode, owner, callee, type);
        if (owner.equals(DATE_FORMAT) && type.endsWith(")V")) {
          for (int i = 0; i <= Type.getArgumentCount(type); i++) {
            super.visitInsn(Opcodes.POP);
          }
        } else if (standIn != null) {
          super.visitMethodInsn(Opcodes.INVOKESTATIC, STAND_IN, callee, standIn, false);
        } else {
          super.visitMethodInsn(
              opcode,
              owner,
              owner.equals(UNSAFE) ? variant.unsafeMethod(callee) : callee,
              type,
              onInterface);
        }
      }
    };
  }

  /** Returns the descriptor of the method that takes this one's place, or null. */
  private static @Nullable String standInFor(
      int opcode, String owner, String name, String descriptor) {
    if (!owner.matches(
        "java/lang/(System|Boolean|Integer|Long|Runtime|String)|java/util/TimeZone|" + UNSAFE)) {
      return null;
    }
    String receiver = owner.equals(UNSAFE) ? "java/lang/Object" : owner;
    String wanted =
        opcode == Opcodes.INVOKESTATIC
            ? descriptor
            : "(L" + receiver + ";" + descriptor.substring(1);
    return Arrays.stream(Chronicle.class.getMethods())
            .anyMatch(
                method ->
                    method.getName().equals(name)
                        && Type.getMethodDescriptor(method).equals(wanted))
        ? wanted
        : null;
  }
}
