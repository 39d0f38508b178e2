package dev.hiptrace.trace.encoding;

import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Direction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one API function, parsed from a line such as
 *
 * <pre>hipMemcpyHtoD copy host_to_device to:dst from:src size:sizeBytes</pre>
 *
 * <p>After the name and the category come attributes (a direction, or {@code x4} for the size of an
 * element) and parameters as {@code type:name}. A leading {@code *} marks a value that the call
 * returns through a pointer; the name {@code _} marks a parameter that is not recorded; a leading
 * {@code >} marks one that lies in the structure that the first parameter points to.
 */
public record Signature(
    String name,
    ApiCall.Category category,
    @Nullable Direction direction,
    int elementBytes,
    List<Parameter> parameters,
    List<Parameter> recorded) {

  public record Parameter(String name, ParameterType type, boolean returned, boolean indirect) {
    public boolean isRecorded() {
      return !name.equals("_");
    }
  }

  /** Throws {@link IllegalArgumentException} for a line that is not a signature. */
  public static Signature parse(String line) {
    String[] words = line.trim().split(" +", -1);
    if (words.length < 2) {
      throw new IllegalArgumentException("no category in signature: " + line);
    }
    Direction direction = null;
    int elementBytes = 1;
    List<Parameter> parameters = new ArrayList<>();
    List<Parameter> recorded = new ArrayList<>();
    for (String word : Arrays.asList(words).subList(2, words.length)) {
      if (word.contains(":")) {
        Parameter parameter = parameter(word);
        parameters.add(parameter);
        if (parameter.isRecorded()) {
          recorded.add(parameter);
        }
      } else if (word.startsWith("x")) {
        elementBytes = Integer.parseInt(word.substring(1));
      } else {
        direction = Direction.valueOf(upper(word));
      }
    }
    if (recorded.size() > Layout.MAX_FIELDS - Field.CALL_ARGUMENTS) {
      throw new IllegalArgumentException("too many parameters in signature: " + line);
    }
    ApiCall.Category category = ApiCall.Category.valueOf(upper(words[1]));
    return new Signature(words[0], category, direction, elementBytes, parameters, recorded);
  }

  private static Parameter parameter(String word) {
    boolean returned = word.startsWith("*");
    boolean indirect = word.startsWith(">");
    int colon = word.indexOf(':');
    String type = upper(word.substring(returned || indirect ? 1 : 0, colon));
    return new Parameter(
        word.substring(colon + 1), ParameterType.valueOf(type), returned, indirect);
  }

  private static String upper(String word) {
    return word.toUpperCase(Locale.ROOT);
  }
}
