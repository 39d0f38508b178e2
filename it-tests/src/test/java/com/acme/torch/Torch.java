package com.acme.torch;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.bytedeco.pytorch.global.torch.manual_seed;
import static org.bytedeco.pytorch.global.torch.randn;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import org.bytedeco.pytorch.Device;
import org.bytedeco.pytorch.Scalar;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch.ScalarType;

/** The host's own libtorch under JavaCPP's binding, in the environment that gpu-run sets. */
public final class Torch {
  private Torch() {}

  /** Must come before any use of the binding, which would look for a libtorch in its jars. */
  public static void load() {
    System.setProperty("org.bytedeco.javacpp.loadLibraries", "false");
    System.load(file("TORCH_BINDING", "libjnijavacpp.so").toString());
    System.load(file("TORCH_LIB", "libtorch.so").toString());
    System.load(file("TORCH_BINDING", "libjnitorch.so").toString());
    manual_seed(1);
  }

  /** A function of {@code torch_NAME.cpp}. */
  public interface Function {
    long call();
  }

  public static Function function(String name, String function) {
    Path library = file("TORCH_BINDING", "libtorch_" + name + ".so");
    MethodHandle handle =
        Linker.nativeLinker()
            .downcallHandle(
                SymbolLookup.libraryLookup(library, Arena.global()).find(function).orElseThrow(),
                FunctionDescriptor.of(JAVA_LONG));
    return () -> {
      try {
        return (long) handle.invokeExact();
      } catch (Throwable e) {
        throw new IllegalStateException(e);
      }
    };
  }

  private static Path file(String variable, String name) {
    String folder = System.getenv(variable);
    if (folder == null || folder.isEmpty()) {
      throw new IllegalStateException(variable + " must name the folder that holds " + name);
    }
    return Path.of(folder, name);
  }

  static Tensor toGpu(Tensor tensor, ScalarType type) {
    return tensor.to(new Device("cuda:0"), type);
  }

  static Tensor weights(long... shape) {
    return toGpu(randn(shape).mul(new Scalar(0.02)), ScalarType.BFloat16);
  }
}
