package dev.hiptrace.replay.export;

import static dev.hiptrace.replay.Recording.MS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.hiptrace.replay.Awkward;
import dev.hiptrace.replay.Output;
import dev.hiptrace.replay.Recording;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChronicleExportTest {
  @TempDir Path folder;
  @TempDir Path scratch;

  /** Each message as Chronicle's tailer reads it with no class to go by. */
  private static List<JsonNode> messages(Path queueFolder) {
    ObjectMapper json = new ObjectMapper();
    List<JsonNode> messages = new ArrayList<>();
    try (ChronicleQueue queue = ChronicleQueue.singleBuilder(queueFolder).build();
        ExcerptTailer tailer = queue.createTailer()) {
      while (true) {
        try (DocumentContext document = tailer.readingDocument()) {
          if (!document.isPresent()) {
            return messages;
          }
          StringBuilder event = new StringBuilder();
          ObjectNode fields = json.valueToTree(document.wire().read(event).object(Map.class));
          messages.add(Output.parse(fields.put("type", event.toString()).toString()));
        }
      }
    }
  }

  @Test
  void hasTheObjectsOfJsonLinesAndThenTheCaveats() throws IOException {
    Awkward.recordJob(folder);
    HostAndDeviceRecordsTest.record(folder.resolve("devices"));
    try (Recording app = new Recording(folder.resolve("contexts"), 7)) {
      for (String text : Awkward.NAMES) {
        app.trace.context("größe", text, Awkward.NAMES.get(2), "", "007", "007", "type", "!File x");
        app.launch("tagged", MS);
      }
    }
    List<JsonNode> lines =
        Output.ok("replay", "--format", "jsonl", folder).out().lines().map(Output::parse).toList();

    List<JsonNode> messages = messages(Output.export("chronicle", folder, scratch));

    for (int i = 0; i < lines.size(); i++) {
      assertThat(messages.get(i)).isEqualTo(lines.get(i));
    }
    assertThat(messages.subList(lines.size(), messages.size()))
        .allMatch(message -> message.get("type").asText().equals("caveat"))
        .anyMatch(message -> message.get("text").asText().contains("simulated"));
  }

  @Test
  void aKeyOutsideLatin1IsSpelledOut() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.trace.context("行a", "列");
      app.mark("m");
    }

    assertThat(messages(Output.export("chronicle", folder, scratch)))
        .anyMatch(message -> message.path("context").path("\\u884ca").asText().equals("列"));
  }

  @Test
  void anEarlierQueueIsLeftAsItIs() throws IOException {
    Awkward.recordJob(folder);
    Path queue = Output.export("chronicle", folder, scratch);
    List<JsonNode> before = messages(queue);

    Output again = Output.of("export", "--format", "chronicle", "-o", queue, folder);

    assertThat(again.exitCode()).isEqualTo(2);
    assertThat(again.err()).contains("is not empty");
    assertThat(messages(queue)).isEqualTo(before);
  }

  @Test
  void noOtherFormatCanFollow() {
    assertThat(Output.of("export", "--format", "csv", "--follow", folder).err())
        .contains("--follow needs --format chronicle");
  }
}
