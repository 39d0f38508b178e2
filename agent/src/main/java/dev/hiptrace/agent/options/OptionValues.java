package dev.hiptrace.agent.options;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** The text after {@code -javaagent:...jar=}, split into named values and read by type. */
final class OptionValues {
  private static final int MAX_CHARS = 32768;

  private final Map<String, String> values = new HashMap<>();

  /** The items of a list may be separated by commas too, and the list may be given twice. */
  OptionValues(String text, List<String> names, List<String> lists) throws OptionException {
    if (text.length() > MAX_CHARS) {
      throw new OptionException("the options are longer than " + MAX_CHARS + " characters");
    }
    String last = "";
    for (String part : text.split(",", -1)) {
      int equals = part.indexOf('=');
      String typed = (equals < 0 ? part : part.substring(0, equals)).trim();
      String name = Spelling.match(typed, names);
      if (part.trim().isEmpty()) {
        continue;
      } else if (equals < 0 && lists.contains(last) && (name == null || name.equals("api"))) {
        name = last;
      } else if (name == null) {
        String nearest = Spelling.nearest(typed, names);
        throw new OptionException(
            "unknown option '" + typed + "'; the nearest is " + nearest + "=");
      } else if (equals < 0) {
        throw new OptionException("the option " + name + " needs a value, as in " + name + "=...");
      }
      String value = part.substring(equals + 1).trim();
      refuseSecondOption(name, value, names);
      put(name, unquote(value), lists.contains(name));
      last = name;
    }
  }

  /** Other agents part their options with other marks, which here would be part of a value. */
  private static void refuseSecondOption(String name, String value, List<String> names)
      throws OptionException {
    if (!unquote(value).equals(value)) {
      return;
    }
    for (int equals = value.indexOf('='); equals >= 0; equals = value.indexOf('=', equals + 1)) {
      String before = value.substring(0, equals).trim();
      int mark = before.length() - 1;
      while (mark >= 0 && ";:&|+ \t\r\n".indexOf(before.charAt(mark)) < 0) {
        mark--;
      }
      String second = mark < 0 ? null : Spelling.match(before.substring(mark + 1), names);
      if (second != null) {
        throw new OptionException(
            "put a comma between "
                + name
                + "= and "
                + second
                + "=, or put the value of "
                + name
                + " in quotes");
      }
    }
  }

  private static String unquote(String value) {
    boolean quoted =
        value.length() > 1
            && (value.charAt(0) == '"' || value.charAt(0) == '\'')
            && value.endsWith(value.substring(0, 1));
    return quoted ? value.substring(1, value.length() - 1) : value;
  }

  private void put(String name, String value, boolean isList) throws OptionException {
    if (value.isEmpty()) {
      throw new OptionException("the option " + name + " has an empty value");
    }
    String earlier = values.put(name, value);
    if (earlier != null && isList) {
      values.put(name, earlier + " " + value);
    } else if (earlier != null && !earlier.equals(value)) {
      throw new OptionException(name + " is given twice, as '" + earlier + "' and '" + value + "'");
    }
  }

  /** No shell expands a tilde in the middle of a flag. */
  @Nullable Path path(String name) throws OptionException {
    String value = values.get(name);
    if (value == null) {
      return null;
    }
    try {
      boolean inHome = value.equals("~") || value.startsWith("~/");
      return Paths.get(inHome ? System.getProperty("user.home") + value.substring(1) : value);
    } catch (InvalidPathException e) {
      throw new OptionException(name + "=" + value + " is not a path here: " + e.getReason());
    }
  }

  List<String> list(String name) {
    List<String> items = new ArrayList<>();
    StringTokenizer tokens = new StringTokenizer(values.getOrDefault(name, ""), " \t\r\n+;|");
    while (tokens.hasMoreTokens()) {
      items.add(tokens.nextToken());
    }
    return items;
  }

  /** The first choice is the default. */
  String choice(String name, String... choices) throws OptionException {
    return oneOf(name, values.getOrDefault(name, choices[0]), Arrays.asList(choices));
  }

  boolean flag(String name, boolean byDefault) throws OptionException {
    if (!values.containsKey(name)) {
      return byDefault;
    }
    return Arrays.asList("on", "true", "yes", "1")
        .contains(choice(name, "off", "on", "false", "true", "no", "yes", "0", "1"));
  }

  /** All the choices are the default. */
  List<String> choices(String name, String... choices) throws OptionException {
    List<String> chosen = new ArrayList<>();
    for (String item : list(name)) {
      chosen.add(oneOf(name, item, Arrays.asList(choices)));
    }
    return chosen.isEmpty() ? Arrays.asList(choices) : chosen;
  }

  private static String oneOf(String name, String typed, List<String> valid)
      throws OptionException {
    String match = Spelling.match(typed, valid);
    if (match == null) {
      String nearest = name + "=" + Spelling.nearest(typed, valid);
      throw new OptionException(
          name
              + "="
              + typed
              + " is not one of "
              + String.join(", ", valid)
              + "; the nearest is "
              + nearest);
    }
    return match;
  }

  long nanoseconds(String name, long byDefault) throws OptionException {
    String value = values.get(name);
    if (value == null) {
      return byDefault;
    }
    double number = number(value);
    double unitNs = number == 0 && unit(value).isEmpty() ? 0 : unitNs(unit(value));
    if (!(number * unitNs < 1e17)) {
      throw new OptionException(
          name + "=" + value + " is not a time with a unit, such as 500ms, 10s, 5min or 1h");
    }
    return Math.round(number * unitNs);
  }

  long bytes(String name, long byDefault, long leastMiB, long mostMiB) throws OptionException {
    String value = values.get(name);
    if (value == null) {
      return byDefault;
    }
    double bytes = number(value) * unitBytes(unit(value));
    if (!(bytes >= leastMiB * 0x1p20 && bytes <= mostMiB * 0x1p20)) {
      throw new OptionException(
          name
              + "="
              + value
              + " is not a size from "
              + leastMiB
              + "MB to "
              + (mostMiB >> 10)
              + "GB");
    }
    return Math.round(bytes);
  }

  private static double unitNs(String unit) {
    if (isOneOf(unit, "ms", "msec", "millis", "millisecond", "milliseconds")) {
      return 1e6;
    } else if (isOneOf(unit, "s", "sec", "secs", "second", "seconds")) {
      return 1e9;
    } else if (isOneOf(unit, "m", "min", "mins", "minute", "minutes")) {
      return 60e9;
    }
    return isOneOf(unit, "h", "hr", "hour", "hours") ? 3600e9 : Double.NaN;
  }

  private static double unitBytes(String unit) {
    if (isOneOf(unit, "", "b")) {
      return 1;
    }
    int power = "kmgt".indexOf(unit.charAt(0)) + 1;
    return power > 0 && isOneOf(unit.substring(1), "", "b", "i", "ib")
        ? Math.pow(1024, power)
        : Double.NaN;
  }

  private static boolean isOneOf(String word, String... words) {
    return Arrays.asList(words).contains(word);
  }

  private static int numberLength(String value) {
    int length = 0;
    while (length < value.length() && "0123456789.".indexOf(value.charAt(length)) >= 0) {
      length++;
    }
    return length;
  }

  private static double number(String value) {
    try {
      return Double.parseDouble(value.substring(0, numberLength(value)));
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  private static String unit(String value) {
    return value.substring(numberLength(value)).trim().toLowerCase(Locale.ROOT);
  }
}
