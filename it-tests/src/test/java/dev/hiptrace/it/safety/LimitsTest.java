package dev.hiptrace.it.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.Hip;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Mark;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code docs/limits.md} promises past the limits that an application can easily reach. */
class LimitsTest {
  private static final int MARKS = 70_000;

  @TempDir Path folder;

  static final class PastTheLimits {
    public static void main(String[] arguments) throws InterruptedException {
      Hiptrace.mark("m".repeat(1_000_000));
      Thread.ofPlatform().name("t".repeat(1000)).start(() -> Hip.call("hipSetDevice", 0)).join();
      descend(2000);
      for (int id = 1; id <= 70; id++) {
        Hiptrace.pushExternalId(id);
      }
      Hip.create("hipGetDevice");
      for (int id = 70; id > 64; id--) {
        Hiptrace.popExternalId();
      }
      Hip.create("hipGetDevice");
      for (int i = 0; i < MARKS; i++) {
        Hiptrace.mark("mark " + i);
      }
      Hip.launch(Hip.kernel("EmptyKernel"), 0);
    }

    private static void descend(int depth) {
      if (depth > 0) {
        descend(depth - 1);
      } else {
        Hip.create("hipGetDeviceCount");
      }
    }
  }

  @Test
  void whatIsPastALimitIsCutOrCountedAndTheRestIsWhole() {
    Recorded recorded = App.of(folder, PastTheLimits.class).trace();
    List<String> marks = recorded.all(Mark.class).stream().map(Mark::name).toList();
    ApiCall deep = recorded.calls("hipGetDeviceCount").getFirst();

    assertThat(marks.getFirst()).isEqualTo("m".repeat(2048));
    assertThat(marks.subList(1, marks.size()))
        .isEqualTo(IntStream.range(0, MARKS).mapToObj(i -> "mark " + i).toList());
    assertThat(recorded.calls("hipSetDevice").getFirst().thread()).contains("t".repeat(255));
    assertThat(Recorded.frames(deep)).hasSizeBetween(1000, 1024);
    assertThat(Recorded.frames(deep).getLast().className()).isEqualTo(Hip.class.getName());
    assertThat(deep.pathExact()).isFalse();
    assertThat(recorded.calls("hipGetDevice").getFirst().hasOwnExternalId()).isFalse();
    assertThat(recorded.calls("hipGetDevice").getLast().externalId()).hasValue(64);
    assertThat(recorded.kernels().getFirst().name()).contains("EmptyKernel");
    assertThat(recorded.notices()).noneMatch(text -> text.startsWith("names, paths or ranges"));
    assertThat(recorded.notices())
        .filteredOn(text -> text.startsWith("external ids left out"))
        .hasSize(1);
    assertThat(recorded.losses()).isEmpty();
  }
}
