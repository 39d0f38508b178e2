package dev.hiptrace.it.generated;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** For generated programs. */
public final class FfmLeaf {
  public static final MethodHandle FILL =
      Linker.nativeLinker()
          .downcallHandle(
              Hip.find("hipMemset"),
              FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_LONG));

  private FfmLeaf() {}
}
