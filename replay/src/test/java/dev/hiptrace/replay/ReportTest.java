package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.US;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.replay.text.Bundled;
import dev.hiptrace.replay.text.Text;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @TempDir Path folder;
  @TempDir Path scratch;

  private Path report() {
    Path file = scratch.resolve("new folder/report.html");
    assertThat(Output.ok("report", "--output", file, folder).err()).contains("wrote " + file);
    return file;
  }

  private JsonNode use(Path report) throws Exception {
    String script = "<script>" + Bundled.text(getClass(), "use-report.js") + "</script>";
    Files.writeString(report, script, StandardOpenOption.APPEND);
    Matcher seen =
        Pattern.compile("SEEN ([^ $]+) END").matcher(Chromium.visit(report, scratch).dom());
    assertThat(seen.find()).as("the page's scripts ran to their end").isTrue();
    return Output.parse(URLDecoder.decode(seen.group(1), UTF_8));
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  @Test
  void drawsEverythingOfflineAndKeepsNamesAsText() throws Exception {
    Awkward.recordJob(folder);
    JsonNode seen = use(report());
    List<String> names = Awkward.NAMES.stream().map(Text::printable).toList();

    assertThat(seen.get("state").asText()).isEqualTo("drawn");
    assertThat(seen.get("title").asText()).isEqualTo("hiptrace report");
    assertThat(seen.get("images").asInt() + seen.get("requests").asInt()).isZero();
    assertThat(String.join("\n", texts(seen.get("caveats"))))
        .contains("simulated", "Lost 7 records");
    // Once in each of the two JVMs.
    assertThat(texts(seen.get("findings"))).containsExactly("1. hipSetDevice failed" + "2x");
    assertThat(texts(seen.get("flame"))).contains(names.getLast() + "\n10 ms, 33.1% of GPU time");
    assertThat(seen.get("zoomedBoxes").asInt()).isLessThan(seen.get("flame").size());
    assertThat(String.join("\n", texts(seen.get("timeline"))))
        .contains("JVM pauses", "GPU 0, stream 0x4", names.getFirst(), "from app.Model.step:13");
    assertThat(seen.get("zoomed").asBoolean()).isTrue();
    assertThat(seen.get("memoryAreas").asInt()).isEqualTo(2);
    assertThat(texts(seen.get("kernels"))).isEqualTo(names.reversed());
    assertThat(texts(seen.get("kernelsAscending"))).isEqualTo(names);
  }

  @Test
  void aKernelsFullNameIsInItsRowAndItsTooltips() throws Exception {
    String label = "GeluBackwardCUDAKernelImpl<float>";
    String name = requireNonNull(KernelNamesTest.KERNELS.get(label));
    try (Recording app = new Recording(folder)) {
      app.launch(name, 1000 * US);
    }
    JsonNode seen = use(report());

    assertThat(texts(seen.get("kernels"))).containsExactly(label + name);
    assertThat(texts(seen.get("flame"))).contains(label + "\n1 ms, 100.0% of GPU time\n" + name);
    assertThat(texts(seen.get("timeline")))
        .anyMatch(tip -> tip.startsWith(label) && tip.endsWith(name));
  }

  @Test
  void aLongTimelineIsMergedWithoutLosingARecord() throws Exception {
    int launches = 400_000;
    try (Recording app = new Recording(folder)) {
      IntStream.range(0, launches).forEach(i -> app.stream(i % 3).launch("k", 3 * US));
    }
    Path report = report();
    Matcher data =
        Pattern.compile("application/json\">(.*)</script>").matcher(Files.readString(report));
    assertThat(data.find()).isTrue();
    long ops = 0;
    long gpuNs = 0;
    for (JsonNode lane : Output.parse(data.group(1)).at("/timeline/lanes")) {
      for (int i = 0;
          lane.get("kind").asText().equals("stream") && i < lane.get("slices").size();
          i += 5) {
        ops += lane.get("slices").get(i + 2).asLong();
        gpuNs += lane.get("slices").get(i + 3).asLong();
      }
    }

    assertThat(ops).isEqualTo(launches);
    assertThat(gpuNs).isEqualTo(3 * US * launches);
    assertThat(Files.size(report)).isLessThan(6_000_000);
    assertThat(String.join("\n", texts(use(report).get("timeline")))).contains(" merged, ");
  }
}
