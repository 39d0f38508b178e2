package dev.hiptrace.replay.text;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Numbers for people, the same in every locale. */
public final class Units {
  private static final List<String> TIMES = List.of("ns", "us", "ms", "s");
  private static final List<String> SIZES = List.of("B", "KiB", "MiB", "GiB", "TiB");

  private Units() {}

  public static String time(long ns) {
    return scaled(ns, 1000, TIMES);
  }

  public static String bytes(long bytes) {
    return scaled(bytes, 1024, SIZES);
  }

  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** {@code 1 call}, {@code 2 calls}, {@code 2 launches}, {@code 2 copies}. */
  public static String count(long count, String noun) {
    String plural = noun.replaceFirst("y$", "ie").replaceFirst("ch$", "che") + "s";
    return count(count) + " " + (count == 1 ? noun : plural);
  }

  public static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  /** Three significant digits. */
  public static String decimal(double value) {
    double size = Math.abs(value);
    return String.format(
        Locale.ROOT, size < 9.995 ? "%.2f" : size < 99.95 ? "%.1f" : "%.0f", value);
  }

  /** Seconds with all nine decimals. */
  public static String seconds(long ns) {
    return BigDecimal.valueOf(ns, 9).toPlainString();
  }

  private static String scaled(long amount, int step, List<String> units) {
    double value = (double) amount;
    int unit = 0;
    while (Math.abs(value) >= step - 0.5 && unit < units.size() - 1) {
      value /= step;
      unit++;
    }
    return (unit == 0 ? Long.toString(amount) : decimal(value)) + " " + units.get(unit);
  }
}
