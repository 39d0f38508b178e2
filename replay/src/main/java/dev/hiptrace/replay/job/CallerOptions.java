package dev.hiptrace.replay.job;

import static java.util.stream.Collectors.joining;

import dev.hiptrace.trace.encoding.Frameworks;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that change which Java line is named for a piece of work. */
public final class CallerOptions {
  enum Graphs {
    CAPTURE,
    LAUNCH
  }

  /** A package with all below it, or a class with its nested ones. */
  record Prefix(String text, Pattern classes) {
    boolean covers(String className) {
      return classes.matcher(className).lookingAt();
    }
  }

  static final class PrefixConverter implements ITypeConverter<Prefix> {
    @Override
    public Prefix convert(String text) {
      String name =
          text.strip().replace('/', '.').replaceFirst("(\\.\\**|\\.class|\\.java)?;?$", "");
      if (!name.matches("[^\\s.;:()]+(\\.[^\\s.;:()]+)*")) {
        throw new TypeConversionException(
            "'" + text + "' is not a package or a class, such as com.acme.gpu");
      }
      String regex = Stream.of(name.split("\\*+", -1)).map(Pattern::quote).collect(joining(".*"));
      return new Prefix(name, Pattern.compile(regex + "([.$]|$)"));
    }
  }

  @Option(
      names = "--skip",
      paramLabel = "PACKAGE",
      split = ",",
      converter = PrefixConverter.class,
      description = "Take this package or class for a framework, and name the code that calls it.")
  private List<Prefix> skipped = new ArrayList<>();

  @Option(
      names = "--keep",
      paramLabel = "PACKAGE",
      split = ",",
      converter = PrefixConverter.class,
      description = "Take this package or class for your own, though it is a framework's.")
  private List<Prefix> kept = new ArrayList<>();

  @Option(
      names = "--graphs",
      paramLabel = "LINE",
      description = "The line that a graph's ops count for: capture (the default) or launch.")
  private Graphs graphs = Graphs.CAPTURE;

  boolean followsCaptures() {
    return graphs == Graphs.CAPTURE;
  }

  /** Of the options that cover a class, the one with the longer name decides. */
  Frameworks.Owner ownerOf(String className) {
    Frameworks.Owner listed = Frameworks.ownerOf(className);
    int skip = longest(skipped, className);
    if (longest(kept, className) > skip) {
      return Frameworks.Owner.USER;
    }
    return skip > 0 && listed != Frameworks.Owner.JDK ? Frameworks.Owner.PLUMBING : listed;
  }

  private static int longest(List<Prefix> prefixes, String className) {
    return prefixes.stream()
        .filter(prefix -> prefix.covers(className))
        .mapToInt(prefix -> prefix.text.length())
        .max()
        .orElse(0);
  }

  /** A mistyped name would otherwise change nothing, in silence. */
  List<String> caveats(Set<String> classNames) {
    return Stream.concat(unused("--skip", skipped, classNames), unused("--keep", kept, classNames))
        .toList();
  }

  private static Stream<String> unused(
      String option, List<Prefix> prefixes, Set<String> classNames) {
    return prefixes.stream()
        .filter(prefix -> classNames.stream().noneMatch(prefix::covers))
        .map(prefix -> option + " " + prefix.text + " matches no class on any path.");
  }
}
