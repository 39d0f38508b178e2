package dev.hiptrace.it.programs;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.hiptrace.Hiptrace;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;

/** Starts and stops HIP while the agent's threads are already running. */
public final class StartAndStop {
  private StartAndStop() {}

  public static void main(String[] arguments) throws Throwable {
    switch (arguments[0]) {
      case "late" -> {
        Hip.find("hipInit");
        Thread.sleep(300);
        Hip.launch(Hip.kernel("EmptyKernel"), 0);
      }
      case "unseen" -> {
        Hiptrace.mark("the trace is open");
        Hip.check(Vendor.call("set_up"));
      }
      case "exit" -> {
        Hip.call("hipInit", 0);
        Linker linker = Linker.nativeLinker();
        linker
            .downcallHandle(
                linker.defaultLookup().find("exit").orElseThrow(),
                FunctionDescriptor.ofVoid(JAVA_INT))
            .invokeExact(7);
      }
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }
}
