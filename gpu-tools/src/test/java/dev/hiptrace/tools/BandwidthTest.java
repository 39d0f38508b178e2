package dev.hiptrace.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.gpu.Gpu;
import dev.hiptrace.gpu.SimulatedJvm;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BandwidthTest {
  private final SimulatedJvm jvm = new SimulatedJvm();

  @ParameterizedTest
  @ValueSource(strings = {"6.3.3", "6.1.0", "6.0.2"})
  void measuresAndValidatesEveryPossiblePairByDefault(String version) throws Exception {
    JsonNode report = Tools.json(jvm.with("HIP_VERSION", version), "bandwidth -v -m 1");
    assertThat(routes(report))
        .containsExactly(
            "0>1", "0>2", "1>0", "1>1", "1>2", "2>0", "2>1", "2>2", "0<>1", "0<>2", "1<>2");
    assertThat(report.get("validated").asBoolean()).isTrue();
    assertThat(report.get("simulated").asBoolean()).isTrue();
    for (JsonNode result : report.get("results")) {
      boolean twice =
          result.get("bidirectional").asBoolean()
              || result.get("source").equals(result.get("destination"));
      for (String kind : List.of("average", "peak")) {
        double bytes =
            result.get(kind + "GBps").asDouble() * 1e3 * result.get(kind + "Micros").asDouble();
        assertThat(bytes).isCloseTo(twice ? 2 << 20 : 1 << 20, withinPercentage(1e-6));
      }
      assertThat(result.get("peakMicros").asDouble())
          .isPositive()
          .isLessThanOrEqualTo(result.get("averageMicros").asDouble());
    }
  }

  @Test
  void matricesShowNoFigureForImpossiblePairs() throws Exception {
    jvm.with("HSASIM_PEERS", 0).option("-Duser.language=de");
    assertThat(Tools.text(jvm, "bandwidth -a -A -m 0.25").replaceAll("\\d+\\.\\d{3}", "#"))
        .contains("simulated GPUs")
        .contains("One way, 256 KB: peak GB/s\nfrom\\to 0 1 2\n0 N/A # #\n1 # # N/A\n2 # N/A #\n")
        .contains(
            "Both ways, 256 KB: average GB/s\nfrom\\to 0 1 2\n0 N/A # #\n1 # N/A N/A\n2 # N/A N/A\n");
  }

  @Test
  void listsAreReadAsPeopleTypeThem() throws Exception {
    jvm.option("-Duser.language=tr");
    JsonNode report =
        Tools.json(jvm, "bandwidth -c -v -s 0, 1 -d 0,1,1 -b 2 -b 1 -m 1mib, 4kb,1024K,3B");
    assertThat(report.get("timer").asText()).isEqualTo("cpu");
    assertThat(routes(report).stream().distinct()).containsExactly("0>1", "1>0", "1>1", "1<>2");
    assertThat(report.findValuesAsText("sizeBytes")).hasSize(12).startsWith("3", "4096", "1048576");
  }

  @Test
  void aListedPairGetsARowForEachSize() throws Exception {
    assertThat(Tools.text(jvm, "bandwidth -s 1 -d 2 -m 2,1").replaceAll("\\d+\\.\\d{3}", "#"))
        .endsWith(
            """
            Copies from device 1 (GPU, Simulated GPU) to device 2 (GPU, Simulated GPU)
            size average us average GB/s peak us peak GB/s
            1 MB # # # #
            2 MB # # # #
            """);
  }

  @Test
  void latencyHasTheSmallSizesAndAChosenNumberArrives() throws Exception {
    JsonNode report = Tools.json(jvm, "bandwidth -l -s 0 -d 1 -v -i -1.5");
    assertThat(report.findValuesAsText("sizeBytes"))
        .hasSize(20)
        .startsWith("1", "2", "4")
        .endsWith("524288");
    assertThat(report.get("validated").asBoolean()).isTrue();
  }

  @Test
  void aChosenNumberFillsAnArrayOfDoubles() {
    ByteBuffer bytes = ByteBuffer.allocate(2 * Double.BYTES).order(ByteOrder.nativeOrder());
    IntStream.range(0, bytes.capacity()).forEach(i -> bytes.put(i, Content.repeating(11.25).at(i)));
    assertThat(List.of(bytes.getDouble(), bytes.getDouble())).containsOnly(11.25);
  }

  @Test
  void devicesAreListedWithoutMatrices() throws Exception {
    assertThat(Tools.text(jvm, "bandwidth -e"))
        .contains("index type name PCI address allocatable MB\n0 CPU ", "\n2 GPU Simulated GPU ")
        .doesNotContain("Peer access");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-s 1 -d 0,2|from device 1 (GPU, Simulated GPU) to device 2 (GPU, Simulated GPU): they have no peer access",
        "-s 0 -d 0|to device 0 (CPU",
        "-b 1|both ways needs two devices",
        "-s 0 -d 3|a device in -d must be a whole number from 0 to 2, not '3'",
        "-b 0,,1|-b has an empty item",
        "-s 1 -d 1 -m 3GB|3 GB does not fit on device 1"
      })
  void refusesWhatTheDevicesCannotDo(String arguments, String message) throws Exception {
    Tools.run(jvm.with("HSASIM_PEERS", 0), "bandwidth " + arguments).failed(2, message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-s 0|-s and -d go together",
        "-a -b 0,1|choose one of",
        "-t -q|choose one of",
        "-e -a|choose one of",
        "-l|needs -s and -d, or -b",
        "-l -s 0 -d 1 -m 1|takes no -m",
        "-i 1,5|-i takes a number",
        "-i 1e999|not '1e999'",
        "-m 0|from 1 B to 1024 GB",
        "-m 0,5|not '0'",
        "-m=-1|not '-1'",
        "-m 1e3|not '1e3'",
        "-m 99999999999999999999|from 1 B to 1024 GB",
        "-m 1,,2|empty item"
      })
  void refusesBadUsage(String arguments, String message) {
    Tools.runHere("bandwidth " + arguments).failed(2, message);
  }

  @Test
  void versionAndHelpNeedNoGpu() {
    assertThat(Tools.runHere("bandwidth -q").succeeded()).matches("hiptrace bandwidth \\d\\S+\n");
    assertThat(Tools.runHere("bandwidth -h").succeeded()).contains("-A", "Sizes in MB");
  }

  @Test
  void validationCatchesACopyThatIsOneByteShort() throws Exception {
    assertThat(jvm.run(ShortCopy.class).err()).contains("is wrong at byte 4095 of 4096");
  }

  public static final class ShortCopy {
    private ShortCopy() {}

    public static void main(String[] arguments) {
      Gpu gpu = Gpu.open();
      List<Device> devices = Device.list(gpu);
      try (Channel channel =
          new Channel(gpu, new Route(devices.get(0), devices.get(1), false), 4096)) {
        channel.fill(Content.SCRAMBLED, 4096);
        channel.copy(4095);
        gpu.awaitStream(channel.stream);
        channel.validate(Content.SCRAMBLED, 4096);
      }
    }
  }

  private static List<String> routes(JsonNode report) {
    return report
        .get("results")
        .valueStream()
        .map(
            r ->
                r.get("source")
                    + (r.get("bidirectional").asBoolean() ? "<>" : ">")
                    + r.get("destination"))
        .toList();
  }
}
