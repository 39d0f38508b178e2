package dev.hiptrace.agent.probe;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.CounterSample;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.Migration;
import dev.hiptrace.trace.encoding.ChunkWord;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.DeviceEvent;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.ParameterType;
import dev.hiptrace.trace.encoding.RecordKind;
import dev.hiptrace.trace.encoding.Signature;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The probe writes the format in C and the reader reads it in Java; this holds the two together.
 */
class ProbeFormatTest {
  private static final Path SOURCES = Path.of("src/main/c");

  private static String source(String name) throws IOException {
    return Files.readString(SOURCES.resolve(name)).replaceAll("(?s)/\\*.*?\\*/", "");
  }

  /** The enum constants of both headers that start with a prefix, without it. */
  private static Map<String, Long> inC(String prefix) throws IOException {
    Map<String, Long> constants = new HashMap<>();
    String headers =
        source("store/format.h")
            + source("record/signatures.h").replaceAll("enum \\{ TYPE_COUNT.*", "");
    for (MatchResult body :
        Pattern.compile("enum \\{([^}]*)}").matcher(headers).results().toList()) {
      long value = -1;
      for (MatchResult constant :
          Pattern.compile("(\\w+)(?: = (\\d+))?").matcher(body.group(1)).results().toList()) {
        value = constant.group(2) == null ? value + 1 : Long.parseLong(constant.group(2));
        if (constant.group(1).startsWith(prefix)) {
          constants.put(constant.group(1).substring(prefix.length()), value);
        }
      }
    }
    return constants;
  }

  private static Map<String, Long> codes(Enum<?>[] constants, IntToLongFunction codeOfOrdinal) {
    return Stream.of(constants)
        .collect(toMap(Enum::name, each -> codeOfOrdinal.applyAsLong(each.ordinal())));
  }

  private static Map<String, Long> ints(Class<?> owner) throws IllegalAccessException {
    Map<String, Long> constants = new HashMap<>();
    for (var field : owner.getFields()) {
      if (field.getType() == int.class) {
        constants.put(field.getName(), field.getLong(null));
      }
    }
    return constants;
  }

  /** The texts of a C file, with neighbouring literals joined. */
  private static List<String> texts(String code) {
    return Pattern.compile("\"([^\"]*)\"")
        .matcher(code.replaceAll("#include.*", "").replaceAll("\"\\s+\"", ""))
        .results()
        .map(text -> text.group(1))
        .toList();
  }

  @Test
  void enumsHaveTheSameCodes() throws IOException {
    assertThat(inC("STATUS_")).isEqualTo(codes(StatusWord.values(), i -> i));
    assertThat(inC("CHUNK_")).isEqualTo(codes(ChunkWord.values(), i -> i));
    assertThat(inC("RECORD_")).isEqualTo(codes(RecordKind.values(), i -> i));
    assertThat(inC("DEFINITION_")).isEqualTo(codes(DefinitionKind.values(), i -> i));
    assertThat(inC("OP_")).isEqualTo(codes(GpuOp.Kind.values(), i -> i));
    assertThat(inC("PAUSE_")).isEqualTo(codes(JvmPause.Cause.values(), i -> i));
    assertThat(inC("HOST_")).isEqualTo(codes(HostSample.State.values(), i -> i));
    assertThat(inC("EVENT_")).isEqualTo(codes(DeviceEvent.values(), i -> i));
    assertThat(inC("UNIT_")).isEqualTo(codes(CounterSample.Unit.values(), i -> i));
    assertThat(inC("MIGRATION_")).isEqualTo(codes(Migration.Kind.values(), i -> i));
    assertThat(inC("CATEGORY_")).isEqualTo(codes(ApiCall.Category.values(), i -> i));
    assertThat(inC("TYPE_")).isEqualTo(codes(ParameterType.values(), i -> i));
    assertThat(inC("DIRECTION_")).isEqualTo(codes(Direction.values(), i -> i + 1));
    assertThat(inC("FLAG_")).isEqualTo(codes(Flag.values(), i -> Flag.values()[i].bit()));
  }

  @Test
  void sizesAndFieldsAreTheSame() throws Exception {
    assertThat(inC("LAYOUT_")).isEqualTo(ints(Layout.class));
    assertThat(inC("FIELD_")).isEqualTo(ints(Field.class));
    assertThat(source("store/format.h"))
        .contains("LAYOUT_MAGIC 0x" + Long.toHexString(Layout.MAGIC) + "u");
  }

  @Test
  void wordListsFollowTheEnums() throws IOException {
    for (ApiCall.Category category : ApiCall.Category.values()) {
      String word = category.name().toLowerCase(Locale.ROOT);
      assertThat(source("record/signatures.c"))
          .contains("[CATEGORY_" + category + "] = {.word = \"" + word + "\"");
    }
    for (Enum<?>[] constants : List.<Enum<?>[]>of(ParameterType.values(), Direction.values())) {
      String words = Stream.of(constants).map(each -> each.name() + " ").collect(joining());
      assertThat(texts(source("record/signatures.c"))).contains(words.toLowerCase(Locale.ROOT));
    }
  }

  /** Both parsers pass over what they do not know, so a misspelt word would go unnoticed. */
  @ParameterizedTest
  @ValueSource(strings = {"hip", "cuda"})
  void everySignatureHasOnlyKnownWordsAndNamesAnotherFunction(String runtime) throws IOException {
    List<String> lines =
        texts(source(runtime + "/functions.c").replaceAll("(?s)const FunctionTable.*", ""));
    String attribute =
        anyOf(Signature.Trait.values())
            + "|"
            + anyOf(Direction.values())
            + "|managed|any_device|x[24]|>?\\+\\d+";
    String parameter = "[*>]?" + anyOf(ParameterType.values()) + ":[\\w.]+";
    String line =
        "\\w+(@\\d+)? "
            + anyOf(ApiCall.Category.values())
            + "( ("
            + attribute
            + "|"
            + parameter
            + "))*";

    assertThat(lines).hasSizeGreaterThan(100).allMatch(each -> each.matches(line));
    assertThat(lines.stream().map(each -> Signature.parse(each).name())).doesNotHaveDuplicates();
    assertThat(lines)
        .as("the vendors' names say which functions are asynchronous or belong to graphs")
        .allMatch(
            each -> Signature.parse(each).traits().equals(Signature.parseVersion1(each).traits()));
  }

  private static String anyOf(Enum<?>[] constants) {
    return Stream.of(constants)
        .map(each -> each.name().toLowerCase(Locale.ROOT))
        .collect(joining("|", "(", ")"));
  }
}
