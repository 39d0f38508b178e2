package dev.hiptrace.gpu;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Compiles kernels with hiprtc or NVRTC, whose functions differ only in name. If GPU_CODE_CACHE
 * names a folder, code objects are kept there, and a program that finds its own needs no compiler.
 */
final class KernelCompiler {
  private final String prefix;
  private final String product;
  private final Supplier<NativeLibrary> opener;
  private final Map<String, byte[]> compiled = new HashMap<>();

  /** The compiler's functions start with the prefix; "Get" and the product name its output. */
  KernelCompiler(String prefix, String product, Supplier<NativeLibrary> opener) {
    this.prefix = prefix;
    this.product = product;
    this.opener = opener;
  }

  synchronized byte[] compile(String source, String option) {
    String key = UUID.nameUUIDFromBytes((option + "\n" + source).getBytes(UTF_8)).toString();
    String folder = System.getenv().getOrDefault("GPU_CODE_CACHE", "");
    return compiled.computeIfAbsent(
        key,
        _ ->
            folder.isBlank()
                ? build(source, option)
                : readOrBuild(Path.of(folder, key + ".co"), source, option));
  }

  private byte[] readOrBuild(Path file, String source, String option) {
    try {
      if (Files.exists(file)) {
        return Files.readAllBytes(file);
      }
      byte[] code = build(source, option);
      Files.createDirectories(file.getParent());
      // Renamed into place, so that another process never reads half a file.
      Path draft = Files.write(Path.of(file + "." + UUID.randomUUID()), code);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      return code;
    } catch (IOException e) {
      throw new GpuException("cannot use the folder that GPU_CODE_CACHE names: " + e, e);
    }
  }

  private byte[] build(String source, String option) {
    NativeLibrary library = opener.get();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(ADDRESS);
      MemorySegment name = arena.allocateFrom("kernels.cu");
      call(library, "CreateProgram", out, arena.allocateFrom(source), name, 0, NULL, NULL);
      MemorySegment program = out.get(ADDRESS, 0);
      try {
        MemorySegment options = arena.allocateFrom(ADDRESS, arena.allocateFrom(option));
        if (library.call(prefix + "CompileProgram", program, 1, options) != 0) {
          String log = new String(fetch(library, program, "ProgramLog"), UTF_8);
          throw new GpuException(
              prefix + " cannot compile the kernel: " + log.trim().replaceAll("\\s+", " "));
        }
        return fetch(library, program, product);
      } finally {
        library.call(prefix + "DestroyProgram", out);
      }
    }
  }

  private byte[] fetch(NativeLibrary library, MemorySegment program, String part) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment size = arena.allocate(JAVA_LONG);
      call(library, "Get" + part + "Size", program, size);
      MemorySegment bytes = arena.allocate(size.get(JAVA_LONG, 0));
      call(library, "Get" + part, program, bytes);
      return bytes.toArray(JAVA_BYTE);
    }
  }

  private void call(NativeLibrary library, String function, Object... arguments) {
    int status = library.call(prefix + function, arguments);
    if (status != 0) {
      throw new GpuException(
          prefix + function + " failed: " + library.describe(prefix + "GetErrorString", status));
    }
  }
}
