package dev.hiptrace.replay.findings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.hiptrace.replay.job.GpuApi;
import dev.hiptrace.replay.text.Bundled;
import java.util.List;
import java.util.Map;

/** The names that HIP 7 and CUDA 13 give their status codes. */
final class ErrorCodes {
  private static final int MEANING = 1;

  /** By code, and the headings by the first of them. No cell has a comma or a quote. */
  private static final Map<String, List<String>> ROWS =
      Bundled.text(ErrorCodes.class, "errors.csv")
          .lines()
          .map(line -> List.of(line.split(",", -1)))
          .collect(toMap(row -> row.get(0), row -> row));

  private ErrorCodes() {}

  /** {@code 2 (out of memory), cudaErrorMemoryAllocation}, or as much of that as is known. */
  static String describe(GpuApi api, int code) {
    List<String> row = ROWS.get(Integer.toString(code));
    String name = row == null ? "" : row.get(requireNonNull(ROWS.get("code")).indexOf(api.name()));
    if (row == null || name.isEmpty()) {
      return Integer.toString(code);
    }
    return code + (row.get(MEANING).isEmpty() ? "" : " (" + row.get(MEANING) + ")") + ", " + name;
  }
}
