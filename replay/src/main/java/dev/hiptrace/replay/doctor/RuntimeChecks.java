package dev.hiptrace.replay.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.ptr.PointerByReference;
import dev.hiptrace.replay.machine.SharedLibraries;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Whether HIP or CUDA loads and finds a GPU. The device tools' binding would need Java 22. */
final class RuntimeChecks {
  private static final String ROCM = System.getenv().getOrDefault("ROCM_PATH", "/opt/rocm");
  private static final String TOOLKIT =
      System.getenv().getOrDefault("CUDA_HOME", "/usr/local/cuda");
  private static final int TEXT_BYTES = 256;

  private static final class Unusable extends Exception {
    private static final long serialVersionUID = 1;

    Unusable(String reason) {
      super(reason);
    }
  }

  /** HIP's functions and those of CUDA's driver differ by their prefix. */
  private record Api(NativeLibrary library, String prefix, IntFunction<String> errorName) {
    void call(String name, Object... arguments) throws Unusable {
      int status =
          SharedLibraries.function(library, prefix + name)
              .orElseThrow(() -> new Unusable("the GPU runtime has no " + prefix + name))
              .invokeInt(arguments);
      if (status != 0) {
        throw new Unusable(
            prefix + name + " failed: " + errorName.apply(status) + " (" + status + ")");
      }
    }

    int number(String name) throws Unusable {
      int[] number = {0};
      call(name, number);
      return number[0];
    }

    String text(String name, int device) throws Unusable {
      byte[] text = new byte[TEXT_BYTES];
      call(name, text, text.length, device);
      return Native.toString(text, UTF_8);
    }
  }

  private final Checklist list;

  RuntimeChecks(Checklist list) {
    this.list = list;
  }

  /** Checks the runtime that GPU_RUNTIME names, or else the first that has a device. */
  void run() {
    String choice =
        System.getenv().getOrDefault("GPU_RUNTIME", "").strip().toUpperCase(Locale.ROOT);
    if (!choice.matches("HIP|CUDA|")) {
      list.problem(
          "GPU_RUNTIME is '" + System.getenv("GPU_RUNTIME") + "'", "Use hip or cuda, or unset it.");
      return;
    }
    List<String> reasons = new ArrayList<>();
    for (String runtime : choice.isEmpty() ? List.of("HIP", "CUDA") : List.of(choice)) {
      try {
        if (runtime.equals("HIP")) {
          hip();
        } else {
          cuda();
        }
        return;
      } catch (Unusable e) {
        reasons.add(runtime + ": " + e.getMessage());
      }
    }
    list.problem(
        "no GPU found (" + String.join("; ", reasons) + ")",
        "To record, install ROCm or NVIDIA's driver, or set LD_LIBRARY_PATH. Reading a trace needs neither.");
  }

  private void hip() throws Unusable {
    NativeLibrary library =
        load(ROCM + "/lib", "libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6");
    Api hip =
        new Api(
            library,
            "hip",
            status ->
                library.getFunction("hipGetErrorName").invokeString(new Object[] {status}, false));
    int devices = hip.number("GetDeviceCount");
    int version = hip.number("RuntimeGetVersion");
    describe(hip, "HIP " + version / 10_000_000 + "." + version / 100_000 % 100, devices);
  }

  private void cuda() throws Unusable {
    NativeLibrary library = load(TOOLKIT + "/lib64", "libcuda.so.1");
    Api cuda = new Api(library, "cu", status -> cudaErrorName(library, status));
    cuda.call("Init", 0);
    int devices = cuda.number("DeviceGetCount");
    int version = cuda.number("DriverGetVersion");
    describe(cuda, "CUDA " + version / 1000 + "." + version % 1000 / 10, devices);
    cupti();
  }

  private static String cudaErrorName(NativeLibrary library, int status) {
    PointerByReference name = new PointerByReference();
    library.getFunction("cuGetErrorName").invokeInt(new Object[] {status, name});
    return name.getValue() == null ? "unknown" : name.getValue().getString(0);
  }

  private static NativeLibrary load(String folder, String... names) throws Unusable {
    return Stream.concat(Stream.of(names), Stream.of(names).map(name -> folder + "/" + name))
        .map(SharedLibraries::open)
        .flatMap(Optional::stream)
        .findFirst()
        .orElseThrow(
            () -> new Unusable("cannot load " + names[0] + " from LD_LIBRARY_PATH or " + folder));
  }

  private void describe(Api api, String release, int devices) throws Unusable {
    boolean simulated = SharedLibraries.function(api.library, "hsasim_version").isPresent();
    list.ok(release + (simulated ? ", on simulated GPUs" : ""));
    for (int device = 0; device < devices; device++) {
      String address = api.text("DeviceGetPCIBusId", device).toLowerCase(Locale.ROOT);
      list.ok("GPU " + device + ": " + api.text("DeviceGetName", device) + " at " + address);
    }
  }

  private void cupti() {
    for (String folder : List.of("", TOOLKIT + "/lib64/", TOOLKIT + "/extras/CUPTI/lib64/")) {
      for (String name : List.of("libcupti.so", "libcupti.so.13", "libcupti.so.12")) {
        if (SharedLibraries.open(folder + name).isPresent()) {
          list.ok("CUPTI is " + folder + name);
          return;
        }
      }
    }
    list.problem(
        "no libcupti.so, which tracing CUDA needs, on LD_LIBRARY_PATH or in " + TOOLKIT,
        "Install it, or give the agent cupti=PATH. The agent also looks in conda and Python environments.");
  }
}
