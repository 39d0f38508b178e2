package dev.hiptrace.instrumentation;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** Adds scopes to the chosen methods of one class. */
final class ScopeRewriter extends ClassFiles.Rewriter {
  private final ClassModel model;
  private final Map<MethodModel, Integer> methodIds;
  private boolean hasFrames;

  ScopeRewriter(ClassModel model, Map<MethodModel, Integer> methodIds) {
    this.model = model;
    this.methodIds = methodIds;
  }

  @Override
  public void visit(
      int version, int access, String name, String generic, String parent, String[] interfaces) {
    super.visit(version, access, name, generic, parent, interfaces);
    hasFrames = (version & 0xffff) >= Opcodes.V1_6;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String generic, String[] thrown) {
    MethodVisitor next = super.visitMethod(access, name, descriptor, generic, thrown);
    MethodModel method = requireNonNull(model.methods.get(name + descriptor));
    Integer id = methodIds.get(method);
    return id == null ? next : new ScopeAdvice(next, method, id, hasFrames);
  }
}
