package dev.hiptrace.instrumentation;

import dev.hiptrace.hooks.HiptraceHooks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Adds one method's scope, as {@link HiptraceHooks} shows it. It adds no method, field or frame,
 * and its three locals come after the method's own, so reflection, stack traces and messages that
 * name a local stay as they were.
 */
final class ScopeAdvice extends MethodVisitor {
  private static final String CHAIN = "java/lang/HiptraceChain";
  private static final int LOCAL_SLOTS = 4;

  /** Calls to these do not come back to the application, and are common in its hot loops. */
  private static final String[] LEAVES = {
    "java/lang/Math",
    "java/lang/String",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Float",
    "java/lang/Double",
    "java/lang/System",
    "java/lang/foreign/MemorySegment",
    "java/nio/"
  };

  private final int methodId;
  private final int chainLocal;
  private final boolean hasFrames;
  private final Label body = new Label();
  private final boolean isConstructor;
  private boolean entered;
  private int unfinishedObjects;
  private boolean siteMarked;
  private int site;

  ScopeAdvice(MethodVisitor next, MethodModel model, int methodId, boolean hasFrames) {
    super(Opcodes.ASM9, next);
    this.methodId = methodId;
    this.hasFrames = hasFrames;
    chainLocal = model.maxLocals;
    isConstructor = model.name.equals("<init>");
  }

  /** At most how many bytes the scope adds. */
  static int growthBytes(MethodModel model) {
    return 40 + 10 * model.returns + 11 * model.calls.size();
  }

  @Override
  public void visitCode() {
    super.visitCode();
    if (!isConstructor) {
      enter();
    }
  }

  private void enter() {
    hook("chain", "()L" + CHAIN + ";");
    super.visitInsn(Opcodes.DUP);
    super.visitVarInsn(Opcodes.ASTORE, chainLocal);
    hook("outer", "(L" + CHAIN + ";)J");
    super.visitVarInsn(Opcodes.LSTORE, chainLocal + 1);
    super.visitIntInsn(Opcodes.SIPUSH, methodId);
    hook("open", "(I)I");
    super.visitVarInsn(Opcodes.ISTORE, chainLocal + 3);
    super.visitLabel(body);
    entered = true;
  }

  private void exit() {
    loadChain();
    super.visitVarInsn(Opcodes.ILOAD, chainLocal + 3);
    hook("exit", "(L" + CHAIN + ";JI)V");
  }

  private void loadChain() {
    super.visitVarInsn(Opcodes.ALOAD, chainLocal);
    super.visitVarInsn(Opcodes.LLOAD, chainLocal + 1);
  }

  private void hook(String name, String descriptor) {
    super.visitMethodInsn(Opcodes.INVOKESTATIC, ClassFiles.Rewriter.HOOKS, name, descriptor, false);
  }

  @Override
  public void visitLabel(Label label) {
    super.visitLabel(label);
    siteMarked = false;
  }

  @Override
  public void visitLineNumber(int line, Label start) {
    super.visitLineNumber(line, start);
    site = line;
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    super.visitTypeInsn(opcode, type);
    unfinishedObjects += opcode == Opcodes.NEW ? 1 : 0;
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    if (entered && !siteMarked && !isLeaf(owner)) {
      loadChain();
      super.visitLdcInsn((methodId << 16) | site);
      hook("at", "(L" + CHAIN + ";JI)V");
      siteMarked = true;
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
    // No handler may cover a constructor's code before super(...).
    if (!entered && name.equals("<init>") && unfinishedObjects-- == 0) {
      enter();
    }
  }

  private static boolean isLeaf(String owner) {
    for (String leaf : LEAVES) {
      if (owner.startsWith(leaf)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void visitInsn(int opcode) {
    if (entered && opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      exit();
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitFrame(int type, int localCount, Object[] locals, int depth, Object[] stack) {
    List<Object> all = new ArrayList<>(Arrays.asList(locals).subList(0, localCount));
    if (entered) {
      int slots = localCount;
      for (Object local : all) {
        slots += Opcodes.LONG.equals(local) || Opcodes.DOUBLE.equals(local) ? 1 : 0;
      }
      all.addAll(Collections.nCopies(chainLocal - slots, Opcodes.TOP));
      Collections.addAll(all, CHAIN, Opcodes.LONG, Opcodes.INTEGER);
    }
    super.visitFrame(type, all.size(), all.toArray(), depth, stack);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    Label handler = new Label();
    // Added last, so that the method's own handlers come first.
    super.visitTryCatchBlock(body, handler, handler, null);
    super.visitLabel(handler);
    if (hasFrames) {
      visitFrame(Opcodes.F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
    }
    exit();
    super.visitInsn(Opcodes.ATHROW);
    super.visitMaxs(Math.max(maxStack, 1) + LOCAL_SLOTS, maxLocals + LOCAL_SLOTS);
  }
}
