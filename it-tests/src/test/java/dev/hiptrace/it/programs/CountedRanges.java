package dev.hiptrace.it.programs;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.hiptrace.Hiptrace;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/**
 * Serves requests, each with a range and an operator's range that are named by a counter, and then
 * runs a model's layers. The arguments are the number of requests and, unless it is to use the API,
 * a library and the prefix of its functions.
 */
public final class CountedRanges {
  public static final int REQUESTS_FOR_A_LAUNCH = 100;
  public static final int LAYERS = 12;
  public static final int PASSES = 3;

  private final long kernel = Hip.kernel("EmptyKernel");
  private final MemorySegment text = Arena.global().allocate(256);
  private MethodHandle push;
  private MethodHandle pop;

  public static void main(String[] arguments) throws Throwable {
    CountedRanges program = new CountedRanges();
    if (arguments.length > 1) {
      program.link(SymbolLookup.libraryLookup(arguments[1], Arena.global()), arguments[2]);
    }
    for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
      program.nest(request(i), operator(i), i % REQUESTS_FOR_A_LAUNCH == 0);
    }
    for (int i = 0; i < LAYERS * PASSES; i++) {
      program.nest("layer " + (1 + i % LAYERS), i % 2 == 0 ? "conv2d" : "conv3d", true);
    }
    Hip.call("hipDeviceSynchronize");
  }

  public static String request(int number) {
    return "fc1 request " + number;
  }

  public static String operator(int number) {
    return "aten::mm, seq = " + number / 2 + ", op_id = " + number + ", sizes = [[8, 8], [8, 2]]";
  }

  private void link(SymbolLookup library, String prefix) {
    Linker linker = Linker.nativeLinker();
    push =
        linker.downcallHandle(
            library.find(prefix + "RangePushA").orElseThrow(),
            FunctionDescriptor.of(JAVA_INT, ADDRESS));
    pop =
        linker.downcallHandle(
            library.find(prefix + "RangePop").orElseThrow(), FunctionDescriptor.of(JAVA_INT));
  }

  private void nest(String outer, String inner, boolean launches) throws Throwable {
    push(outer);
    push(inner);
    if (launches) {
      Hip.launch(kernel, 0);
    }
    pop();
    pop();
  }

  private void push(String name) throws Throwable {
    if (push == null) {
      Hiptrace.push(name);
    } else {
      text.setString(0, name);
      int _ = (int) push.invokeExact(text);
    }
  }

  private void pop() throws Throwable {
    if (pop == null) {
      Hiptrace.pop();
    } else {
      int _ = (int) pop.invokeExact();
    }
  }
}
