package dev.hiptrace.instrumentation;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The methods that an option names. A pattern is a package, a class or a method, as in {@code
 * com.acme}, {@code com.acme.Model} and {@code com.acme.Model.forward}; a star stands for any text.
 */
public final class MethodPatterns {
  private final List<String> literalStarts = new ArrayList<>();
  private final List<Pattern> patterns = new ArrayList<>();

  public MethodPatterns(List<String> globs) {
    for (String typed : globs) {
      String glob = typed.replace("::", ".").replace('#', '.').replace('/', '.').replace("()", "");
      glob = (glob.endsWith(".") ? glob + "*" : glob).replace('$', '.');
      int star = glob.indexOf('*');
      literalStarts.add(star < 0 ? glob : glob.substring(0, star));
      String regex = Pattern.quote(glob).replace("*", "\\E.*\\Q");
      patterns.add(Pattern.compile(regex + "(\\..*)?"));
    }
  }

  /** A quick test that is true at least for each class with a matching method. */
  boolean mayMatch(String internalName) {
    for (String start : literalStarts) {
      String prefix = dotted(internalName) + ".";
      if (prefix.startsWith(start) || start.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  boolean matches(String internalName, String method) {
    return matchesClass(internalName + "." + method);
  }

  /** Whether a pattern names the whole class, or what it is in. */
  boolean matchesClass(String internalName) {
    for (Pattern pattern : patterns) {
      if (pattern.matcher(dotted(internalName)).matches()) {
        return true;
      }
    }
    return false;
  }

  private static String dotted(String name) {
    return name.replace('/', '.').replace('$', '.');
  }
}
