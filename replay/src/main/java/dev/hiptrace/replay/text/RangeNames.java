package dev.hiptrace.replay.text;

import java.util.regex.Pattern;

/**
 * Finds a name's stem: what it has in common with names that differ from it only in a counter. The
 * probe's {@code range_names.c} finds the same stems, and lists them among a record's ranges.
 */
public final class RangeNames {
  private static final String OPERATOR_ID = ", op_id = ";
  private static final String OPERATOR_SEQUENCE = ", seq = ";
  private static final Pattern NUMBER_ALONE = Pattern.compile("(?<![A-Za-z\\d])\\d++(?![A-Za-z])");
  private static final Pattern NUMBER_ENDING_WORD = Pattern.compile("(?<!\\d)\\d++(?![A-Za-z])");

  private RangeNames() {}

  /** Whether it is one of PyTorch's, such as {@code aten::mm, seq = 3, op_id = 4711}. */
  public static boolean isOperator(String name) {
    return name.contains(OPERATOR_ID);
  }

  /** The operator, or the name with a star for each number that may be a counter. */
  public static String stem(String name) {
    if (isOperator(name)) {
      String beforeId = name.substring(0, name.indexOf(OPERATOR_ID));
      int sequence = beforeId.indexOf(OPERATOR_SEQUENCE);
      return sequence < 0 ? beforeId : beforeId.substring(0, sequence);
    }
    // In "fc1 step 17" only the number that stands alone counts, but "step17" has no other.
    String stem = NUMBER_ALONE.matcher(name).replaceAll("*");
    return stem.contains("*") ? stem : NUMBER_ENDING_WORD.matcher(name).replaceAll("*");
  }
}
