package dev.hiptrace.instrumentation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** What one method calls, and what adding a scope to it needs to know. */
final class MethodModel extends MethodVisitor {
  /** A call, or the making of a lambda that will be called. */
  static final class Call {
    final String owner;
    final String name;
    final int line;

    /** It lies in a {@code throw new ...}, as a call that asks for an error's name does. */
    boolean makesException;

    Call(String owner, String name, int line) {
      this.owner = owner;
      this.name = name;
      this.line = line;
    }

    boolean invokesHandle() {
      return owner.equals("java/lang/invoke/MethodHandle") && name.startsWith("invoke");
    }
  }

  final int access;
  final String name;
  final List<Call> calls = new ArrayList<>();
  int maxLocals;
  int codeBytes;
  int returns;

  /** For each lambda that it makes, its body and the interface's method that will run it. */
  final Map<Call, Call> lambdas = new HashMap<>();

  /** Set if the method has the annotation. */
  @Nullable String tracedGroup;

  String tracedName = "";

  /** Calls of {@code super(...)} or {@code this(...)}. Java's constructors have one. */
  int initializations;

  private int line;
  private int unfinishedObjects;
  private int callsBeforeObject;

  MethodModel(int access, String name) {
    super(Opcodes.ASM9);
    this.access = access;
    this.name = name;
  }

  boolean isBridge() {
    return (access & Opcodes.ACC_BRIDGE) != 0;
  }

  boolean isNative() {
    return (access & Opcodes.ACC_NATIVE) != 0;
  }

  @Override
  public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    if (!descriptor.equals(ClassScan.TRACED) || isBridge()) {
      return null;
    }
    tracedGroup = "";
    return new AnnotationVisitor(Opcodes.ASM9) {
      @Override
      public void visit(String element, Object value) {
        if (element.equals("group")) {
          tracedGroup = value.toString();
        } else {
          tracedName = value.toString();
        }
      }
    };
  }

  @Override
  public void visitLineNumber(int number, Label start) {
    line = number;
  }

  @Override
  public void visitInsn(int opcode) {
    returns += opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN ? 1 : 0;
    if (opcode == Opcodes.ATHROW
        && !calls.isEmpty()
        && calls.get(calls.size() - 1).name.equals("<init>")) {
      for (Call call : calls.subList(callsBeforeObject, calls.size())) {
        call.makesException = true;
      }
    }
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    if (opcode == Opcodes.NEW && unfinishedObjects++ == 0) {
      callsBeforeObject = calls.size();
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String callee, String descriptor, boolean onInterface) {
    if (callee.equals("<init>") && unfinishedObjects > 0) {
      unfinishedObjects--;
    } else if (callee.equals("<init>")) {
      initializations++;
      callsBeforeObject = calls.size();
    }
    calls.add(new Call(owner, callee, line));
  }

  @Override
  public void visitInvokeDynamicInsn(
      String callee, String descriptor, Handle bootstrap, Object... arguments) {
    for (Object argument : arguments) {
      if (argument instanceof Handle) {
        Handle target = (Handle) argument;
        Call body = new Call(target.getOwner(), target.getName(), line);
        calls.add(body);
        lambdas.put(body, new Call(Type.getReturnType(descriptor).getInternalName(), callee, line));
      }
    }
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    maxLocals = locals;
  }
}
