package dev.hiptrace.instrumentation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/**
 * Recognises the names of GPU functions and libraries. It runs on every text of every class that is
 * loaded, so it works on the class file's bytes.
 */
final class GpuNames {
  /** Each must be followed by a capital letter, as in {@code hipMalloc}. */
  private static final String[] FUNCTIONS = {
    "hip", "hiprtc", "hipblas", "hipfft", "hipsparse", "hipsolver", "hiprand", "miopen", "cu",
    "cuda", "cublas", "cudnn", "cufft", "cusparse", "cusolver", "curand", "nccl", "nvrtc"
  };

  private static final String[] OTHER_PREFIXES = {
    "rocblas_",
    "rocfft_",
    "rocsparse_",
    "rocsolver_",
    "rocrand_",
    "libamdhip64",
    "amdhip64",
    "librocblas",
    "libcuda",
    "libcublas"
  };

  private GpuNames() {}

  static boolean isGpuName(String name) {
    byte[] bytes = name.getBytes(ISO_8859_1);
    return isGpuName(bytes, 0, bytes.length);
  }

  static boolean isGpuName(byte[] bytes, int from, int to) {
    int start = from;
    if (to > from && bytes[from] == '/') {
      for (int i = from; i < to; i++) {
        start = bytes[i] == '/' ? i + 1 : start;
      }
    }
    if (to - start < 6 || "hcmnrla".indexOf(bytes[start]) < 0) {
      return false;
    }
    for (String prefix : FUNCTIONS) {
      int next = start + prefix.length();
      if (next < to && bytes[next] >= 'A' && bytes[next] <= 'Z' && startsAt(bytes, start, prefix)) {
        return true;
      }
    }
    for (String prefix : OTHER_PREFIXES) {
      if (start + prefix.length() <= to && startsAt(bytes, start, prefix)) {
        return true;
      }
    }
    return false;
  }

  static boolean startsAt(byte[] bytes, int start, String text) {
    for (int i = 0; i < text.length(); i++) {
      if (bytes[start + i] != text.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
