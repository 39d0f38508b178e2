package dev.hiptrace.it.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.HostSample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The findings name the code that real programs are known to spend their time in. */
class IdleFindingsTest {
  private static final String PROGRAM = Starvers.class.getName();

  @TempDir Path folder;

  private Recorded run(String program, String options) {
    return App.of(folder, Starvers.class, program).options(options).withPriority().trace();
  }

  private List<JsonNode> findings(String... rules) throws IOException {
    String json = Build.hiptrace("findings", "--format", "json", folder).succeeded().stdout();
    return new ObjectMapper()
        .readTree(json)
        .get("findings")
        .valueStream()
        .filter(finding -> List.of(rules).contains(finding.get("rule").asText()))
        .filter(finding -> !finding.has("startUp"))
        .toList();
  }

  /** Lines such as {@code fetch: 25% sleeping}. */
  private List<String> idleCode() throws IOException {
    return findings("idle-host").stream()
        .flatMap(finding -> finding.path("related").valueStream())
        .map(
            line ->
                line.get("caller").asText().replace(PROGRAM + ".", "").replaceFirst(":\\d+", "")
                    + ": "
                    + line.get("what").asText())
        .toList();
  }

  private static double percent(List<String> lines, String method, String activity) {
    Matcher line = Pattern.compile(method + ": ([\\d.]+)% " + activity).matcher(lines.toString());
    assertThat(line.find()).as("%s in %s", method, lines).isTrue();
    return Double.parseDouble(line.group(1));
  }

  @Test
  void computingAndSleepAreFoundWithinATenthOfTheirShares() throws IOException {
    String[] printed = run("prepares", "").output().stdout().strip().split(" ", -1);
    double fetchNs = Double.parseDouble(printed[0]);
    double fetchPercent = 100 * fetchNs / (fetchNs + Double.parseDouble(printed[1]));
    List<String> code = idleCode();

    assertThat(percent(code, "fetch", "sleeping")).isCloseTo(fetchPercent, withinPercentage(10));
    assertThat(percent(code, "tokenize", "computing"))
        .isCloseTo(100 - fetchPercent, withinPercentage(10));
  }

  @Test
  void aCallOfTheCompilerIsNamed() throws IOException {
    run("compiles", "");

    assertThat(percent(idleCode(), "compileKernel", "in native code")).isGreaterThan(50);
  }

  @Test
  void aWaitOnAQueueNamesWhatTheProducerDid() throws IOException {
    run("consumes", "");

    assertThat(idleCode())
        .anyMatch(line -> line.matches("consumes: .* waiting, in .*SynchronousQueue.take"))
        .anyMatch(line -> line.matches("tokenize: meanwhile.* computing.*"));
  }

  @Test
  void eachKindOfLockIsNamedWhileTheGpuIsBusy() throws IOException {
    run("locks", "");

    assertThat(findings("lock-wait", "idle-lock"))
        .map(finding -> finding.get("evidence").asText())
        .anyMatch(text -> text.contains("waiting for a monitor at " + PROGRAM + ".inMonitor"))
        .anyMatch(text -> text.contains("waiting for a ReentrantLock at " + PROGRAM + ".inLock"))
        .anyMatch(text -> text.contains("waiting for a Semaphore at " + PROGRAM + ".withPermit"));
  }

  @Test
  void theSameWorkIsNoFindingOnceItOverlaps() throws IOException {
    assertThat(run("overlaps", "").all(HostSample.class)).isNotEmpty();

    assertThat(findings("lock-wait", "idle-lock", "idle-host")).isEmpty();
  }

  @Test
  void withSamplesOffTheGapsAreFoundAndNoCodeIsNamed() throws IOException {
    assertThat(run("consumes", "samples=off").all(HostSample.class)).isEmpty();

    assertThat(findings("idle-host")).singleElement().matches(finding -> !finding.has("related"));
  }
}
