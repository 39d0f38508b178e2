package dev.hiptrace.it.styles;

import dev.hiptrace.it.programs.Vendor;
import java.lang.invoke.MethodHandle;

/** Java never names HIP: a native library calls it. */
final class ThroughLibrary implements Launcher {
  private final MethodHandle launch = Vendor.link("launch");

  ThroughLibrary() {
    if (Vendor.call("set_up") != 0) {
      throw new IllegalStateException();
    }
  }

  @Override
  public int launch() throws Throwable {
    return (int) launch.invokeExact();
  }
}
