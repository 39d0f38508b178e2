package dev.hiptrace.replay;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a command printed. */
public record Output(int exitCode, String out, String err) {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

  public static Output of(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Main.run(out, err, Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    return new Output(exitCode, out.toString(), err.toString());
  }

  /** Runs a command that must succeed. */
  public static Output ok(Object... arguments) {
    Output output = of(arguments);
    assertThat(output.exitCode).as(output.err).isZero();
    return output;
  }

  /** The data that the HTML report of a trace draws. */
  public static JsonNode report(Path trace, Path scratch) throws IOException {
    Path file = scratch.resolve("report.html");
    ok("report", "--output", file, trace);
    Matcher data =
        Pattern.compile("application/json\">(.*)</script>").matcher(Files.readString(file));
    assertThat(data.find()).isTrue();
    return parse(data.group(1));
  }

  /** Exports a trace into the scratch folder. */
  public static Path export(String format, Path trace, Path scratch) {
    Path file = scratch.resolve(format);
    ok("export", "--format", format, "--output", file, trace);
    return file;
  }

  public JsonNode json() {
    return parse(out);
  }

  public List<JsonNode> lines(String type) {
    return out.lines()
        .map(Output::parse)
        .filter(line -> line.get("type").asText().equals(type))
        .toList();
  }

  public static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** JSON with single quotes, which is easier to read in a Java string. */
  public static JsonNode expected(String json) {
    return parse(json.replace('\'', '"'));
  }
}
