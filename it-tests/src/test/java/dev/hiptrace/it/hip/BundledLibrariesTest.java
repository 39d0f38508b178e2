package dev.hiptrace.it.hip;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.PendingWork;
import dev.hiptrace.trace.GpuOp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Applications bring their own copies of AMD's libraries, as Python's wheels do. */
class BundledLibrariesTest {
  @TempDir Path folder;

  /** Runs the program on a copy of HIP with another soname. */
  private App withBundledHip(boolean usesSystemCopy) throws IOException {
    String library =
        Files.readString(Build.hipFolder("6.3.3").resolve("libamdhip64.so"), ISO_8859_1);
    Path bundled = folder.resolve("libapphip.so");
    Files.writeString(
        bundled, library.replace("libamdhip64.so.6\0", "libapphip-1a2b.6\0"), ISO_8859_1);
    return App.of(folder, TwoCopies.class, usesSystemCopy).flags("-Dhip.library=" + bundled);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyCopyOfHipThatIsCalledIsTraced(boolean usesSystemCopy) throws IOException {
    Recorded run = withBundledHip(usesSystemCopy).trace();

    assertThat(run.losses()).isEmpty();
    assertThat(run.notices()).isEmpty();
    assertThat(run.calls("hipGetDeviceCount")).hasSize(usesSystemCopy ? 1 : 0);
    assertThat(run.ops(GpuOp.Kind.FILL)).hasSize(TwoCopies.FILLS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"libroctx64.so.4", "librocprofiler-sdk-roctx.so.1"})
  void roctxIsFoundBesideHipUnderItsSoname(String soname) throws IOException {
    Path log = folder.resolve("roctx.log");
    Files.copy(Build.ROOT.resolve(".cache/simulator").resolve(soname), folder.resolve(soname));
    Path hip = folder.resolve("libamdhip64.so.6");
    Files.copy(Build.hipFolder("6.3.3").resolve("libamdhip64.so"), hip);

    App.of(folder, PendingWork.class, "hook")
        .flags("-Dhip.library=" + hip)
        .options("mode=annotate")
        .env("HSASIM_ROCTX_LOG", log)
        .trace();

    assertThat(log).content().contains("PendingWork.main");
  }
}
