package dev.hiptrace.tools;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads numbers, sizes and lists as people type them. */
final class Arguments {
  private static final List<String> UNITS = List.of("B", "KB", "MB", "GB");
  private static final Pattern SIZE =
      Pattern.compile("(\\d+(?:\\.\\d+)?|\\.\\d+)\\s*(?:([KMG])(?:I?B)?|(B))?");
  private static final long MAX_BYTES = 1L << 40;

  private Arguments() {}

  static int number(String name, String text, int min, int max) {
    String digits = text.strip();
    if (!digits.matches("\\d{1,18}")
        || Long.parseLong(digits) < min
        || Long.parseLong(digits) > max) {
      throw new UsageException(
          name + " must be a whole number from " + min + " to " + max + ", not '" + text + "'");
    }
    return Integer.parseInt(digits);
  }

  static double decimal(String option, String text) {
    String number = text.strip();
    if (!number.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")
        || Double.isInfinite(Double.parseDouble(number))) {
      throw new UsageException(
          option + " takes a number, such as 0, -1.5 or 2e3, not '" + text + "'");
    }
    return Double.parseDouble(number);
  }

  /** Splits an option's values at commas. An empty item between two commas is an error. */
  static List<String> items(String option, List<String> values) {
    // The shell hands over "-s 0, 1" as "0," and "1".
    String list = String.join(",", values.stream().map(Arguments::withoutEndCommas).toList());
    List<String> items = Stream.of(list.split(",", -1)).map(String::strip).toList();
    if (items.contains("")) {
      throw new UsageException(option + " has an empty item in '" + String.join(" ", values) + "'");
    }
    return items;
  }

  private static String withoutEndCommas(String value) {
    return value.strip().replaceAll("^,|,$", "");
  }

  /** A size in MB, unless it names a unit. Units are powers of 1024, as in rocm-bandwidth-test. */
  static long sizeBytes(String text) {
    Matcher size = SIZE.matcher(text.toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw new UsageException("-m takes sizes in MB, such as 64, 0.5 or 4KB, not '" + text + "'");
    }
    String unit = size.group(3) != null ? "B" : requireNonNullElse(size.group(2), "M") + "B";
    double bytes = Math.scalb(Double.parseDouble(size.group(1)), 10 * UNITS.indexOf(unit));
    if (bytes < 1 || bytes > MAX_BYTES) {
      throw new UsageException("-m takes sizes from 1 B to 1024 GB, not '" + text + "'");
    }
    return Math.round(bytes);
  }

  /** Writes a size in the largest unit that keeps it whole. */
  static String sizeText(long bytes) {
    int unit = Math.min(Long.numberOfTrailingZeros(bytes) / 10, UNITS.size() - 1);
    return (bytes >> (10 * unit)) + " " + UNITS.get(unit);
  }
}
