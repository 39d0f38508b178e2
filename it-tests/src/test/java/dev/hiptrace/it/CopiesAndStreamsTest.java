package dev.hiptrace.it;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.Copies;
import dev.hiptrace.it.programs.DefaultStreams;
import dev.hiptrace.trace.GpuOp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where work really went, whatever its call said. */
class CopiesAndStreamsTest {
  private static final Map<String, Recorded> COPIES_BY_RELEASE = new HashMap<>();

  @TempDir static Path shared;
  @TempDir Path folder;

  private static Recorded trace(App app) {
    Recorded run = app.trace();
    assertThat(run.losses()).isEmpty();
    return run;
  }

  private static List<GpuOp> sized(Recorded run) {
    return run.all(GpuOp.class).stream().filter(op -> op.bytes().isPresent()).toList();
  }

  /** One run for each release, with a range for each group of copies. */
  private static Recorded copies(String version) throws IOException {
    if (!COPIES_BY_RELEASE.containsKey(version)) {
      Path own = Files.createTempDirectory(shared, version);
      COPIES_BY_RELEASE.put(
          version,
          trace(
              App.of(own, Copies.class, "kinds", "structures", "variable", "pooled").hip(version)));
    }
    return COPIES_BY_RELEASE.get(version);
  }

  private static List<String> ways(String version, String group) throws IOException {
    return sized(copies(version)).stream()
        .filter(op -> op.ranges().contains(group))
        .map(
            op ->
                op.bytes().getAsLong()
                    + " "
                    + op.direction().orElse(null)
                    + op.pageable().map(is -> is ? " pageable" : " pinned").orElse(""))
        .toList();
  }

  @OnHipReleases(from = "6.3.3")
  void aCopyGoesWhereItsPointersLieWhateverItsKindSays(String version) throws IOException {
    assertThat(ways(version, "kinds"))
        .containsExactlyInAnyOrder(
            "1 DEVICE_TO_HOST pageable",
            "2 HOST_TO_DEVICE pageable",
            "3 DEVICE_TO_DEVICE",
            "4 DEVICE_TO_HOST pinned");
  }

  @OnHipReleases(from = "6.3.3")
  void aCopyThatAStructureDescribesHasItsSizeAndDirection(String version) throws IOException {
    assertThat(ways(version, "structures"))
        .containsExactlyInAnyOrder(
            "48 DEVICE_TO_HOST pinned",
            "72 HOST_TO_DEVICE pageable",
            "100 HOST_TO_DEVICE pinned",
            "192 DEVICE_TO_HOST pageable");
  }

  @OnHipReleases(from = "6.3.3")
  void memoryThatNoCallAllocatedIsNotTakenForPageable(String version) throws IOException {
    assertThat(ways(version, "variable"))
        .containsExactlyInAnyOrder("4 DEVICE_TO_DEVICE", "3 DEVICE_TO_HOST pageable");
  }

  @OnHipReleases(from = "6.3.3")
  void memoryFromAStreamsPoolIsOnTheDevice(String version) throws IOException {
    assertThat(ways(version, "pooled"))
        .containsExactlyInAnyOrder(
            "1 HOST_TO_DEVICE pageable", "2 DEVICE_TO_DEVICE", "3 DEVICE_TO_HOST pinned");
  }

  @OnHipReleases(from = "6.3.3")
  void aCopyHasTheDeviceThatRanItAndThoseAtItsEnds(String version) throws IOException {
    // The ordinals are then not in the driver's order.
    Recorded run =
        trace(
            App.of(folder, Copies.class, "devices")
                .hip(version)
                .env("HSASIM_GPUS", 3)
                .env("HIP_VISIBLE_DEVICES", "2,0"));
    Path csv = folder.resolve("csv");
    Build.hiptrace("export", "--format", "csv", "--output", csv, run.trace().folder()).succeeded();

    assertThat(sized(run))
        .extracting(
            op ->
                "%d on %d from %d to %d"
                    .formatted(
                        op.bytes().getAsLong(),
                        op.device().getAsInt(),
                        op.fromDevice().orElse(-1),
                        op.toDevice().orElse(-1)))
        .containsExactlyInAnyOrder(
            "1 on 1 from -1 to 1",
            "2 on 1 from 1 to -1",
            "3 on 0 from 0 to 1",
            "4 on 0 from 1 to 0",
            "5 on 1 from 1 to 1");
    assertThat(sized(run)).allMatch(op -> op.stream().getAsLong() == 0);
    assertThat(
            Files.readString(csv.resolve(run.trace().pid() + "_memory_copy_trace.csv"))
                .replace("\"", ""))
        .contains("Agent 1,Agent 2", "Agent 2,Agent 1", "Agent 0,Agent 2");
  }

  @OnHipReleases(from = "6.3.3")
  void eachDefaultStreamHasOneIdHoweverItIsNamed(String version) {
    Recorded run = trace(App.of(folder, DefaultStreams.class).hip(version));
    Map<Long, Set<Long>> streams =
        sized(run).stream()
            .collect(
                groupingBy(
                    op -> op.bytes().getAsLong() / 100,
                    mapping(op -> op.stream().getAsLong(), toSet())));

    assertThat(sized(run)).hasSize(9);
    assertThat(streams.values())
        .hasSize(4)
        .doesNotHaveDuplicates()
        .allMatch(ids -> ids.size() == 1);
    assertThat(streams.get(1L)).containsExactly(0L);
    assertThat(streams.get(4L)).containsExactly(Long.parseLong(run.output().stdout().strip()));
    assertThat(sized(run)).filteredOn(op -> op.streamOwner().isPresent()).hasSize(5);
  }

  @Test
  void aDeviceIsShownWithItsArchitecture() throws IOException {
    Recorded run = copies("6.3.3");

    assertThat(run.trace().devices())
        .hasSize(2)
        .allMatch(device -> "gfx90a".equals(device.get("architecture")));
    assertThat(Build.hiptrace("summary", run.trace().folder()).succeeded().stdout())
        .contains("GPU 0 (Simulated GPU, gfx90a)");
  }
}
