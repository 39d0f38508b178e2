package dev.hiptrace.replay.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The part of one kernel's name that says what it does. Libraries launch most of their work through
 * a few templates, so that part is often deep in the template's arguments.
 */
public final class KernelGist {
  static final int MAX_LENGTH = 64;
  private static final int MAX_ARGUMENTS_LENGTH = 16;

  /** Functions that only run the functor which they are given. */
  private static final Pattern LAUNCHER =
      Pattern.compile(
          "\\w*elementwise\\w*|_?[Kk]ernel(\\d|_agent|_entry)?"
              + "|(device|reduce|multi_tensor_apply|for_each|static|transform)_kernel");

  /** A name that has only these words is a wrapper's or a container's. */
  private static final Set<String> FILLER =
      Set.of(
          ("a b t f op ops gpu cuda hip kernel impl nocast func functor function wrapper wrapped unary binary"
                  + " reduce agent parallel for each policy hub device tensor iterator base list scalar metadata"
                  + " array tuple ptr pointer normal counting zip operator lambda type opaque internal detail"
                  + " enable sm to or later void const unsigned signed bool char short int long true false"
                  + " float double complex half bfloat nv")
              .split(" ", -1));

  private static final Pattern WORD = Pattern.compile("[A-Z]+(?![a-z])|[A-Z]?[a-z]+");
  private static final Pattern NAME = Pattern.compile("(?<!\\w)(?:\\w++::)*+[A-Za-z_]\\w*+");
  private static final Pattern QUALIFIER = Pattern.compile("(?<!\\w)\\w++::");
  private static final Pattern NUMBER_TYPE =
      Pattern.compile(
          "\\b(float|double|_*(nv_|hip_)?([Hh]alf|[Bb][Ff]loat16)(_t)?|_?Float(8_\\w+|16))\\b");
  private static final Pattern MANGLED_LENGTH =
      Pattern.compile("(?<![\\dST])[1-9]\\d{0,3}(?=[A-Za-z_])");

  private KernelGist() {}

  /** {@code GeluBackwardCUDAKernelImpl<float>}; a short and plain name stays as it is. */
  public static String of(String name) {
    String text = name.replace("(anonymous namespace)::", "");
    if (name.startsWith("_Z") && name.length() > MAX_LENGTH) {
      text = outlineOfMangled(name);
    }
    boolean plain =
        text.equals(name)
            && name.length() <= MAX_LENGTH
            && !name.startsWith("void ")
            && !name.contains("::");
    return cut(Text.printable(plain ? name : ofFunction(text).orElse(name)));
  }

  private static Optional<String> ofFunction(String text) {
    int parameters = opening(text, text.length(), '(', ')');
    int arguments = opening(text, parameters, '<', '>');
    String function = text.substring(text.lastIndexOf(' ', arguments - 1) + 1, arguments);
    if (!NAME.matcher(function).matches()) {
      return Optional.empty();
    }
    String template = text.substring(arguments, parameters);
    String subject = telling(function);
    if (LAUNCHER.matcher(subject).matches()) {
      Matcher functor = NAME.matcher(template);
      while (functor.find()) {
        String candidate = telling(functor.group());
        if (!isFiller(candidate)) {
          return Optional.of(withTypes(candidate, template.substring(functor.end())));
        }
      }
    }
    return Optional.of(withTypes(subject, template));
  }

  /** The last part of a qualified name, or its namespace as in {@code gemvx::kernel}. */
  private static String telling(String qualified) {
    String[] parts = qualified.split("::", -1);
    String last = parts[parts.length - 1];
    boolean nameless = last.equals("kernel") || last.equals("functor");
    return nameless && parts.length > 1 && !isFiller(parts[parts.length - 2])
        ? parts[parts.length - 2] + "::" + last
        : last;
  }

  private static boolean isFiller(String name) {
    return NUMBER_TYPE.matcher(name).matches()
        || WORD.matcher(name)
            .results()
            .allMatch(word -> FILLER.contains(word.group().toLowerCase(Locale.ROOT)));
  }

  /** Adds the name's own arguments if they are few, or else the type of number that it works on. */
  private static String withTypes(String name, String rest) {
    String types = QUALIFIER.matcher(rest).replaceAll("");
    int end = types.indexOf('>');
    if (types.startsWith("<") && types.lastIndexOf('<', end) == 0 && end <= MAX_ARGUMENTS_LENGTH) {
      return name + types.substring(0, end + 1);
    }
    Matcher type = NUMBER_TYPE.matcher(types);
    return type.find() ? name + "<" + type.group() + ">" : name;
  }

  /** Where the bracket opens that closes just before {@code end}; {@code end} if there is none. */
  private static int opening(String text, int end, char open, char close) {
    int depth = 0;
    for (int i = end - 1; i >= 0 && text.charAt(end - 1) == close; i--) {
      depth += text.charAt(i) == close ? 1 : text.charAt(i) == open ? -1 : 0;
      if (depth == 0) {
        return i;
      }
    }
    return end;
  }

  /**
   * libstdc++ refuses a symbol of over 1,024 characters, as CUTLASS has them. Its identifiers can
   * still be read, since each follows its length; those of one qualified name follow one another.
   */
  private static String outlineOfMangled(String symbol) {
    List<String> names = new ArrayList<>();
    Matcher length = MANGLED_LENGTH.matcher(symbol);
    for (int end = 0; length.find(end); ) {
      boolean continues = length.start() == end;
      end = Math.min(symbol.length(), length.end() + Integer.parseInt(length.group()));
      String name = symbol.substring(length.end(), end);
      if (continues) {
        names.set(names.size() - 1, name);
      } else {
        names.add(name);
      }
    }
    return names.isEmpty()
        ? symbol
        : names.get(0) + "<" + String.join(", ", names.subList(1, names.size())) + ">";
  }

  /** Generated names go from the general to the particular, so the head is kept, in whole words. */
  private static String cut(String gist) {
    if (gist.length() <= MAX_LENGTH) {
      return gist;
    }
    int end = gist.lastIndexOf('_', MAX_LENGTH - "_...".length());
    return end > MAX_LENGTH / 2 ? gist.substring(0, end) + "_..." : Text.shorten(gist, MAX_LENGTH);
  }
}
