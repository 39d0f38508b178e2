package dev.hiptrace.replay.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clicks through reports of {@code KernelCases}, as recorded on an H100. */
class RecordedKernelsTest {
  @TempDir Path folder;

  private Tab open(String name) throws Exception {
    Path trace = Recordings.unpack(name, folder).folder();
    Tab tab = Tab.open(Tab.report(folder.resolve("report.html"), trace));
    assertThat(tab.strings("look.deadEnds()")).isEmpty();
    return tab;
  }

  /** The percentage of a counter under the middle of a kernel's bar. */
  private static double during(Tab tab, String kernel, String counter) {
    double x = tab.bar("stream", kernel).x();
    String tooltip = tab.hover(new Tab.Point(x, tab.bar("track", counter).y()));
    return Double.parseDouble(tooltip.replaceFirst("(?s).*?: ([\\d.]+)%.*", "$1"));
  }

  @Test
  void theCountersUnderAKernelBearOutItsVerdict() throws Exception {
    Tab tab = open("limits");
    String limits = tab.table("What limits each kernel") + " td button";

    tab.click(limits, "copyWords");
    assertThat(tab.detail("Limit")).startsWith("memory-bound");
    assertThat(during(tab, "copyWords", "DRAM read")).isGreaterThan(30);
    tab.click(limits, "multiplyAdd");
    assertThat(tab.detail("Limit")).startsWith("compute-bound");
    assertThat(during(tab, "multiplyAdd", "DRAM read")).isLessThan(5);
    tab.click("[data-rule=small-grid] button", "Show in timeline");
    assertThat(tab.detail("Limit")).startsWith("underfilled");
    assertThat(tab.detail("Shape")).startsWith("4 blocks");
    assertThat(during(tab, "polish", "SMs active")).isLessThan(5);
  }

  @Test
  void migrationsAndTheSampledHostLieBetweenTheKernels() throws Exception {
    Tab tab = open("managed");

    tab.click(tab.table("Copies and fills") + " td button", "host to device, migrated");
    assertThat(tab.detail("Size")).endsWith("iB");
    tab.click("[data-rule=page-migration] button", "Show in timeline");
    assertThat(tab.selected()).isEqualTo("addOne");
    tab.click("#zoom-reset", "Show all");
    assertThat(tab.hover(tab.bar("idle", ""))).contains("computing at KernelCases.managed:");
    tab.click(tab.bar("samples", "computing"));
    assertThat(tab.text("#details ol")).contains("KernelCases.managed:");
  }

  @Test
  void aFaultLeadsToTheLaunchThatCausedIt() throws Exception {
    Tab tab = open("fault-synced");
    tab.click("[data-rule=gpu-fault] button", "Show in timeline");
    assertThat(tab.selected()).isEqualTo("cuLaunchKernel");
    assertThat(tab.detail("Fault")).isNotEmpty();
  }
}
