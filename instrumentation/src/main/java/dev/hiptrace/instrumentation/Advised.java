package dev.hiptrace.instrumentation;

import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.asm.AsmVisitorWrapper.ForDeclaredMethods.MethodVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.matcher.ElementMatcher;

/** A change to some methods of one of the JDK's classes. {@link HandOvers} lists them. */
final class Advised {
  final String className;
  private final ElementMatcher<? super MethodDescription> methods;
  private final MethodVisitorWrapper change;

  Advised(String className, ElementMatcher<? super MethodDescription> methods, Class<?> advice) {
    this(className, methods, Advice.to(advice));
  }

  Advised(
      String className,
      ElementMatcher<? super MethodDescription> methods,
      MethodVisitorWrapper change) {
    this.className = className;
    this.methods = methods;
    this.change = change;
  }

  void requireMethodsIn(Class<?> target) {
    if (TypeDescription.ForLoadedType.of(target).getDeclaredMethods().filter(methods).isEmpty()) {
      throw new IllegalStateException(className + " has no method that is " + methods);
    }
  }

  AsmVisitorWrapper visitor() {
    return new AsmVisitorWrapper.ForDeclaredMethods().invokable(methods, change);
  }
}
