package dev.hiptrace.replay.instances;

import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ThreadRecord;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * What an instance is: a thread, one run of a range, an external id, or one value of a context.
 *
 * @param key the context's key, or else the word for the sort
 */
public record By(Sort sort, String key) {
  /** Tells a context's key from a sort of the same name. */
  private static final String CONTEXT_PREFIX = "context:";

  private static final List<Sort> WORDS = List.of(Sort.THREAD, Sort.RANGE, Sort.ID);

  /** The four meanings of {@code --by}. */
  public enum Sort {
    THREAD,
    RANGE,
    ID,
    CONTEXT
  }

  /** Reads {@code --by}. */
  public static final class Converter implements ITypeConverter<By> {
    @Override
    public By convert(String text) {
      String word = text.strip();
      boolean prefixed = word.toLowerCase(Locale.ROOT).startsWith(CONTEXT_PREFIX);
      String key = prefixed ? word.substring(CONTEXT_PREFIX.length()).strip() : word;
      if (key.isEmpty()) {
        throw new TypeConversionException("give thread, range, id, or the key of a context");
      }
      return sortCalled(word)
          .map(sort -> new By(sort, Text.words(sort)))
          .orElse(new By(Sort.CONTEXT, key));
    }
  }

  private static Optional<Sort> sortCalled(String word) {
    return WORDS.stream().filter(sort -> sort.name().equalsIgnoreCase(word)).findFirst();
  }

  /** What to give to {@code --by} for a context with this key. */
  static String spelling(String contextKey) {
    return sortCalled(contextKey).isPresent() ? CONTEXT_PREFIX + contextKey : contextKey;
  }

  /** Whether an instance is a value that threads take up and hand on. */
  boolean isTag() {
    return sort == Sort.ID || sort == Sort.CONTEXT;
  }

  /** What the records of one instance have in common, or null. For a range that is its thread. */
  @Nullable Object tieOf(ThreadRecord record) {
    return switch (sort) {
      case THREAD, RANGE -> record.threadId() == 0 ? null : Long.valueOf(record.threadId());
      case ID -> record.hasOwnExternalId() ? Long.valueOf(record.externalId().orElseThrow()) : null;
      case CONTEXT -> valueIn(record.context());
    };
  }

  private @Nullable String valueIn(Map<String, String> context) {
    for (Map.Entry<String, String> pair : context.entrySet()) {
      if (key.equalsIgnoreCase(pair.getKey().strip())) {
        return pair.getValue();
      }
    }
    return null;
  }
}
