package dev.hiptrace.trace.encoding;

import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Direction;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one API function, parsed from a line such as
 *
 * <pre>hipMemcpyHtoDAsync copy runtime=hip async host_to_device to:dst from:src size:sizeBytes
 * </pre>
 *
 * <p>After the name and the category come attributes and parameters. An attribute is the runtime, a
 * {@link Trait}, a direction, or {@code x4} for the size of an element. A reader skips any other
 * word that has no colon, so later releases may add some.
 *
 * <p>A parameter is {@code type:name}. A leading {@code *} marks a value that the call returns
 * through a pointer; the name {@code _} marks a parameter that is not recorded; a leading {@code >}
 * marks one that lies in the structure that the first parameter points to.
 *
 * <p>Some words are only for the probe. {@code +8} passes over eight bytes of the arguments, and
 * {@code >+8} of that structure. What a {@code managed} function allocates moves between host and
 * device, and what an {@code any_device} one does may lie on another device than the call's.
 */
public record Signature(
    String name,
    ApiCall.Category category,
    @Nullable String runtime,
    Set<Trait> traits,
    @Nullable Direction direction,
    int elementBytes,
    List<Parameter> parameters,
    List<Parameter> recorded) {

  private static final String RUNTIME = "runtime=";

  public enum Trait {
    /** It is the form of a function that may return before its work is done. */
    ASYNC,
    /** It makes, changes or launches a graph. */
    GRAPH,
    /** Its work goes to streams that its recorded arguments do not show. */
    UNKNOWN_STREAM
  }

  public record Parameter(String name, ParameterType type, boolean returned, boolean indirect) {
    public boolean isRecorded() {
      return !name.equals("_");
    }
  }

  /** An unknown category is read as {@code other}, and an unknown type as {@code u64}. */
  public static Signature parse(String line) {
    String[] words = line.trim().split(" +", -1);
    ApiCall.Category category =
        constant(ApiCall.Category.values(), words.length > 1 ? words[1] : "")
            .orElse(ApiCall.Category.OTHER);
    String runtime = null;
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    Direction direction = null;
    int elementBytes = 1;
    List<Parameter> parameters = new ArrayList<>();
    for (int i = 2; i < words.length; i++) {
      String word = words[i];
      if (word.contains(":")) {
        parameters.add(parameter(word));
      } else if (word.startsWith(RUNTIME)) {
        runtime = word.substring(RUNTIME.length()).toUpperCase(Locale.ROOT);
      } else if (word.matches("x\\d")) {
        elementBytes = Integer.parseInt(word.substring(1));
      } else {
        constant(Trait.values(), word).ifPresent(traits::add);
        direction = constant(Direction.values(), word).orElse(direction);
      }
    }
    List<Parameter> recorded =
        parameters.stream()
            .filter(Parameter::isRecorded)
            .limit(Layout.MAX_FIELDS - Field.CALL_ARGUMENTS)
            .toList();
    return new Signature(
        words[0], category, runtime, traits, direction, elementBytes, parameters, recorded);
  }

  /**
   * Version 1 has no words for the runtime and the traits, which its readers took from the name.
   */
  public static Signature parseVersion1(String line) {
    String name = line.split(" ", 2)[0];
    return parse(
        line
            + " "
            + RUNTIME
            + (name.startsWith("cu") ? "cuda" : "hip")
            + (name.contains("Async") ? " async" : "")
            + (name.matches(".*Graph(?!ics).*") ? " graph" : ""));
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  private static Parameter parameter(String word) {
    boolean returned = word.startsWith("*");
    boolean indirect = word.startsWith(">");
    int colon = word.indexOf(':');
    ParameterType type =
        constant(ParameterType.values(), word.substring(returned || indirect ? 1 : 0, colon))
            .orElse(ParameterType.U64);
    return new Parameter(word.substring(colon + 1), type, returned, indirect);
  }

  private static <E extends Enum<E>> Optional<E> constant(E[] constants, String word) {
    return Stream.of(constants).filter(each -> each.name().equalsIgnoreCase(word)).findFirst();
  }
}
