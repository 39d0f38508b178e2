package dev.hiptrace.replay.text;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Short names for a set of kernels, no two of them alike. Kernels with the same {@link KernelGist}
 * get the first words in which they differ, as in {@code gemvx::kernel<float> [6]}.
 */
public final class KernelLabels {
  public static final String HOW_TO_SEE_IN_FULL =
      "Kernels' names are shortened; --all gives them in full.";

  /** Knows no kernel, and so shortens no name. */
  public static final KernelLabels IN_FULL = new KernelLabels(Stream.empty());

  private static final int MAX_DIFFERENCES = 3;
  private static final int MAX_WORD_LENGTH = 24;
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}*]+");

  private record Kernel(String name, List<String> words) {
    String word(int index) {
      return index < words.size() ? words.get(index) : "";
    }
  }

  private final Map<String, String> labels = new HashMap<>();

  /** How many kernels have asked for each label. */
  private final Map<String, Integer> uses = new HashMap<>();

  /** The names may be mangled, and may repeat. */
  public KernelLabels(Stream<String> names) {
    Map<String, List<String>> byGist =
        names
            .map(KernelNames::demangle)
            .distinct()
            .sorted()
            .collect(groupingBy(KernelGist::of, TreeMap::new, toList()));
    byGist.forEach(
        (gist, alike) -> {
          if (alike.size() == 1) {
            assign(alike.get(0), gist);
          } else {
            tellApart(
                gist,
                alike.stream()
                    .map(name -> new Kernel(name, List.of(BETWEEN_WORDS.split(name))))
                    .toList(),
                List.of());
          }
        });
  }

  private void tellApart(String gist, List<Kernel> alike, List<String> differences) {
    OptionalInt index =
        alike.size() == 1 || differences.size() == MAX_DIFFERENCES
            ? OptionalInt.empty()
            : firstDifference(alike);
    if (index.isEmpty()) {
      String words = differences.stream().filter(word -> !word.isEmpty()).collect(joining(", "));
      alike.forEach(
          kernel -> assign(kernel.name, words.isEmpty() ? gist : gist + " [" + words + "]"));
      return;
    }
    alike.stream()
        .collect(groupingBy(kernel -> kernel.word(index.getAsInt()), TreeMap::new, toList()))
        .forEach(
            (word, some) ->
                tellApart(
                    gist,
                    some,
                    Stream.concat(
                            differences.stream(), Stream.of(Text.shorten(word, MAX_WORD_LENGTH)))
                        .toList()));
  }

  private static OptionalInt firstDifference(List<Kernel> alike) {
    int most = alike.stream().mapToInt(kernel -> kernel.words.size()).max().orElse(0);
    Kernel first = alike.get(0);
    return IntStream.range(0, most)
        .filter(i -> alike.stream().anyMatch(kernel -> !kernel.word(i).equals(first.word(i))))
        .findFirst();
  }

  /** Where words are not enough, a number is. */
  private void assign(String name, String wanted) {
    String label = wanted;
    for (int use = uses.merge(label, 1, Integer::sum);
        use > 1;
        use = uses.merge(label, 1, Integer::sum)) {
      label += " [#" + use + "]";
    }
    labels.put(name, label);
  }

  /** The short name for a demangled one. Any other text stays as it is. */
  public String of(String name) {
    return labels.getOrDefault(name, name);
  }

  public boolean shortensAny() {
    return labels.keySet().stream().anyMatch(name -> ifShorter(name) != null);
  }

  /** Null unless the short name leaves something out. */
  public @Nullable String ifShorter(String name) {
    String label = of(name);
    return label.equals(name) || label.equals(Text.printable(name)) ? null : label;
  }
}
