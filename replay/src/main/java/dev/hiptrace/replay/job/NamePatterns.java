package dev.hiptrace.replay.job;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Matches whole names in any letter case, where {@code *} stands for any text. */
public final class NamePatterns implements Predicate<String> {
  private final Predicate<String> matches;
  private final Function<String, List<String>> spellings;

  /** Names repeat. */
  private final Map<String, Boolean> answers = new WeakHashMap<>();

  public NamePatterns(List<String> patterns) {
    this(patterns, List::of);
  }

  /** A name passes if any pattern matches any of its spellings. */
  NamePatterns(List<String> patterns, Function<String, List<String>> spellings) {
    String regex = patterns.stream().map(NamePatterns::regex).collect(joining("|"));
    this.matches =
        Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
            .asMatchPredicate();
    this.spellings = spellings;
  }

  private static String regex(String pattern) {
    return Stream.of(pattern.strip().split("\\*+", -1)).map(Pattern::quote).collect(joining(".*"));
  }

  @Override
  public boolean test(String name) {
    return answers.computeIfAbsent(
        name, unused -> spellings.apply(name).stream().map(String::strip).anyMatch(matches));
  }
}
