package dev.hiptrace.replay.text;

import java.util.HexFormat;
import java.util.Locale;

/** Makes names from a trace fit for people to read. */
public final class Text {
  private Text() {}

  /** Spells out characters that a terminal would act on, or that would start a new line. */
  public static String printable(String text) {
    int plain = 0;
    while (plain < text.length() && !needsEscape(text.charAt(plain))) {
      plain++;
    }
    if (plain == text.length()) {
      return text;
    }
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> escaped.append("\\n");
        case '\r' -> escaped.append("\\r");
        case '\t' -> escaped.append("\\t");
        default -> escaped.append(needsEscape(c) ? "\\u" + HexFormat.of().toHexDigits(c) : c);
      }
    }
    return escaped.toString();
  }

  private static boolean needsEscape(char c) {
    boolean breaksOrReorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return Character.isISOControl(c) || breaksOrReorders;
  }

  /** Cuts the middle out: long names differ at their ends. */
  public static String shorten(String text, int maxLength) {
    if (text.codePointCount(0, text.length()) <= maxLength) {
      return text;
    }
    int kept = (maxLength - 3) / 2;
    return text.substring(0, text.offsetByCodePoints(0, kept))
        + "..."
        + text.substring(text.offsetByCodePoints(text.length(), -kept));
  }

  /** {@code Model.forward:88} for {@code com.acme.Model.forward:88}. */
  public static String withoutPackage(String frame) {
    if (frame.endsWith(".")) {
      return frame;
    }
    return frame.substring(frame.lastIndexOf('.', frame.lastIndexOf('.') - 1) + 1);
  }

  /** {@code host to device} for {@code HOST_TO_DEVICE}. */
  public static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** {@code hostToDevice} for {@code HOST_TO_DEVICE}. */
  public static String lowerCamel(Enum<?> constant) {
    StringBuilder camel = new StringBuilder(words(constant));
    for (int space = camel.indexOf(" "); space >= 0; space = camel.indexOf(" ")) {
      camel.deleteCharAt(space).setCharAt(space, Character.toUpperCase(camel.charAt(space)));
    }
    return camel.toString();
  }
}
