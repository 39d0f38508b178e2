package dev.hiptrace.replay.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clicks through the report of PyTorch training a transformer, as recorded on NVIDIA's GPU. */
class RecordedTrainingTest {
  private static final String KERNEL = "GeluBackwardCUDAKernelImpl<BFloat16>";

  /** One run of that kernel, with times since the trace's start. */
  private record Run(
      String name,
      String call,
      String thread,
      Frame innermost,
      long launchNs,
      long beginNs,
      long durationNs) {}

  @TempDir static Path folder;
  private static final List<Run> runs = new ArrayList<>();
  private static Trace training;
  private static Trace other;
  private static Path report;
  private static Run longest;

  @BeforeAll
  static void unpackAndReport() throws Exception {
    training = Recordings.unpack("torch-nvtx-3", folder);
    other = Recordings.unpack("jcuda-trace", folder);
    training.scan(
        record -> {
          if (record instanceof GpuOp op && op.name().orElse("").contains("GeluBackward")) {
            runs.add(
                new Run(
                    KernelNames.of(op),
                    op.callName().orElseThrow(),
                    op.thread().orElseThrow(),
                    op.path().orElseThrow().frames().getLast(),
                    op.callBeginNs().orElseThrow() - training.startNs(),
                    op.beginNs() - training.startNs(),
                    op.endNs() - op.beginNs()));
          }
        });
    runs.sort(Comparator.comparingLong(Run::beginNs));
    longest = Collections.max(runs, Comparator.comparingLong(Run::durationNs));
    report = Tab.report(folder.resolve("training.html"), training.folder());
  }

  private static List<Double> momentsNs(String text) {
    return Pattern.compile("(\\d+\\.\\d{3,}) s")
        .matcher(text)
        .results()
        .map(moment -> 1e9 * Double.parseDouble(moment.group(1)))
        .toList();
  }

  private static double lengthNs(String text) {
    String[] words = text.split("[ ,]+", -1);
    return Double.parseDouble(words[0])
        * Math.pow(1000, List.of("ns", "us", "ms", "s").indexOf(words[1]));
  }

  private static void assertShows(Tab tab, Run run) {
    assertThat(tab.selected()).isEqualTo(KERNEL);
    List<Double> moments = momentsNs(tab.detail("Time"));
    double errorNs = (double) run.durationNs / 100;
    assertThat(moments.get(0)).isCloseTo((double) run.beginNs, within(errorNs));
    assertThat(moments.get(1)).isCloseTo((double) (run.beginNs + run.durationNs), within(errorNs));
  }

  @Test
  void aClickOnAKernelShowsItsLaunchWithAnArrow() throws IOException {
    Tab tab = Tab.open(report);
    tab.click(tab.table("Kernels") + " td button", KERNEL);
    tab.press("Escape", "Escape");
    assertThat(tab.texts("#details")).isEmpty();
    assertThat(tab.value("look.arrowPixels()").asInt()).isZero();

    tab.click(tab.bar("stream", KERNEL));

    assertShows(tab, longest);
    assertThat(tab.value("look.arrowPixels()").asInt()).isPositive();
    assertThat(tab.detail("Launch call")).isEqualTo(longest.call);
    assertThat(tab.detail("Thread")).isEqualTo(longest.thread);
    assertThat(tab.text("#details .full-name code")).isEqualTo(longest.name);
    assertThat(tab.detail("Shape")).matches("\\d+ blocks of \\d+ threads");
    double waitNs = (double) (longest.beginNs - longest.launchNs);
    assertThat(lengthNs(tab.detail("Wait"))).isCloseTo(waitNs, within(waitNs / 100));
    assertThat(tab.text("#details ol"))
        .containsSubsequence(longest.innermost.toString(), "Training.step:", "Main.main:");

    tab.click("#details button", "Go to its launch");

    assertThat(tab.selected()).isEqualTo(longest.call);
    assertThat(momentsNs(tab.detail("Time")).getFirst())
        .isCloseTo((double) longest.launchNs, within(1e3));
    tab.click("#details button", "Go to its work on the GPU");
    assertShows(tab, longest);
  }

  @Test
  void aRowAFindingAndABoxLeadToTheirInstances() throws IOException {
    Tab tab = Tab.open(report);
    tab.click(tab.table("Kernels") + " td button", KERNEL);
    int position = runs.indexOf(longest);
    assertShows(tab, longest);
    assertThat(tab.text("#instances span")).endsWith(position + 1 + " of " + runs.size());
    tab.click("#instances button", "Next");
    assertShows(tab, runs.get((position + 1) % runs.size()));

    tab.click("[data-rule=tiny-launches] button", "Show in timeline");
    assertThat(tab.detail("From")).isEqualTo(tab.text("[data-rule=tiny-launches] summary"));
    assertThat(lengthNs(tab.detail("Time"))).isLessThan(10_000);
    tab.click("[data-rule=idle-host] button", "Show in timeline");
    assertThat(tab.selected()).isEqualTo("idle during host code");
    assertThat(tab.texts("[data-rule=idle-host] summary").getFirst())
        .startsWith(tab.detail("Waiting for"));

    tab.click(".boxes button", "Tensor.backward");
    tab.click(".boxes button", KERNEL);
    tab.click("#flame .chosen button", "Show in timeline");
    assertShows(tab, longest);
    assertThat(tab.value("look.isOnScreen('.lanes')").asBoolean()).isTrue();
  }

  @Test
  void noRowOrFindingLeadsNowhere() throws IOException {
    assertThat(Tab.open(report).strings("look.deadEnds()")).isEmpty();
  }

  @Test
  void gapsAreListedByLengthAndShowTheirCause() throws IOException {
    Tab tab = Tab.open(report);
    List<String> lengths = tab.column("Idle gaps", "length");
    assertThat(lengths.stream().map(RecordedTrainingTest::lengthNs).toList())
        .hasSize(100)
        .isSortedAccordingTo(Comparator.reverseOrder());
    String cause = tab.column("Idle gaps", "Mostly").getFirst();
    assertThat(cause).isNotEmpty();

    assertThat(tab.hover(tab.bar("idle", "")))
        .contains("idle during", lengths.getFirst(), cause, "waiting for com.acme.torch.");

    tab.click(tab.table("Idle gaps") + " td button", "");
    assertThat(tab.detail("Time")).startsWith(lengths.getFirst());
    double endNs = momentsNs(tab.detail("Time")).getLast();
    tab.click("#details button", "Go to the work that ended it");
    assertThat(momentsNs(tab.detail("Time")).getFirst()).isCloseTo(endNs, within(1e6));
    assertThat(tab.detail("Launch call")).startsWith("cu");
  }

  @Test
  void theFlameGraphShowsIdleTimeAndMemory() throws IOException {
    Tab tab = Tab.open(report);
    tab.click("#flame .kinds button", "Idle time");
    tab.click(".boxes button", "Training.step:");
    assertThat(tab.text("#flame .chosen span")).contains("of all idle time");
    tab.click("#flame .chosen button", "Show in timeline");
    assertThat(tab.selected()).startsWith("idle during");

    tab.click("#flame .kinds button", "Memory");
    assertThat(tab.text("#flame .chosen span")).contains(tab.texts("#figures dd").getLast());
    assertThat(tab.text("#flame .doubts")).contains("hides the real owner");
    tab.click(".boxes button", "Tensor.backward");
    tab.click("#flame .chosen button", "Show in timeline");
    assertThat(tab.selected()).isEqualTo("cudaMalloc");
    assertThat(tab.text("#details ol")).contains("Tensor.backward");
  }

  @Test
  void oneSearchNarrowsEveryPart() throws IOException {
    Tab tab = Tab.open(report);
    tab.search("gelubackward");
    assertThat(tab.text("#results li")).containsSubsequence(KERNEL, runs.size() + " ops");
    assertThat(tab.column("Kernels", "Kernel")).containsExactly(KERNEL);
    assertThat(tab.texts(".boxes .found")).hasSize(1);
    assertThat(tab.texts("article")).isEmpty();
    tab.click("#results button", KERNEL);
    assertShows(tab, longest);

    tab.search("Mlp.forward");
    assertThat(tab.column("Java callers", "Java caller"))
        .isNotEmpty()
        .allMatch(caller -> caller.contains("Mlp.forward:"));
    tab.press("Enter");
    assertThat(tab.text("#details")).contains("Mlp.forward");
  }

  private static void tabTo(Tab tab, String selector) {
    for (int presses = 0; !tab.value("look.hasFocus(%s)", selector).asBoolean(); presses++) {
      assertThat(presses).as("presses of Tab before " + selector).isLessThan(60);
      tab.press("Tab");
    }
  }

  @Test
  void theKeyboardReachesEverything() throws IOException {
    Tab tab = Tab.open(report);
    tabTo(tab, "article summary");
    tab.press("Enter");
    assertThat(tab.text("article details[open]")).contains("Main.main:");

    tabTo(tab, ".boxes button");
    tab.press("ArrowDown", "ArrowDown", "Enter");
    String box = tab.string("document.activeElement.textContent");
    assertThat(tab.text("#flame .chosen span")).startsWith(box);
    tab.press("t");
    assertThat(tab.text("#details ol")).contains(box);

    String first = tab.text("#details");
    List<String> axis = tab.texts(".tick");
    tab.press("s");
    assertThat(tab.texts(".tick")).isNotEqualTo(axis);
    tab.press("ArrowLeft");
    assertThat(tab.text("#details")).isNotEqualTo(first);
    tab.press("ArrowRight", "l");
    assertThat(tab.detail("GPU work")).startsWith("1 op");
    tab.press("l");
    assertThat(tab.text("#details")).isEqualTo(first);
    tab.press("ArrowUp");
    assertThat(tab.selected()).startsWith("idle");

    String callers = tab.table("Java callers");
    tabTo(tab, callers + " th button");
    tab.press("Enter");
    List<String> names = tab.column("Java callers", "Java caller");
    assertThat(tab.texts(callers + " th[aria-sort=ascending]")).containsExactly("Java caller");
    tabTo(tab, callers + " td button");
    tab.press("ArrowDown", "Enter");
    assertThat(tab.detail("From")).isEqualTo(names.get(1));
  }

  @Test
  void theAddressKeepsTheView() throws IOException {
    Tab tab = Tab.open(report);
    tab.click("#flame .kinds button", "Memory");
    tab.click(".boxes button", "Training.step:");
    tab.click(tab.table("Kernels") + " th button", "count");
    List<String> wholeAxis = tab.texts(".tick");
    tab.click(tab.table("Kernels") + " td button", KERNEL);
    List<String> beforeDrag = tab.texts(".tick");
    tab.drag(tab.bar("stream", KERNEL), 300);
    String view = ".tick, #details, #instances, #flame .chosen, [aria-sort], [aria-pressed=true]";
    List<String> seen = tab.texts(view);
    String address = tab.address();
    assertThat(tab.texts(".tick")).isNotEqualTo(beforeDrag);

    tab.back();
    assertThat(tab.texts(".tick")).isEqualTo(wholeAxis);
    assertThat(tab.texts("#details")).isEmpty();

    tab.visit(report, address);
    assertThat(tab.texts(view)).isEqualTo(seen);
    assertThat(tab.value("look.isOnScreen('.lanes')").asBoolean()).isTrue();

    tab.visit(report, "#time=x_1&bar=9999_0_0&show=row_length_0&flame=constructor&box=-1&sort0=99");
    assertThat(tab.texts(".tick")).isEqualTo(wholeAxis);
  }

  @Test
  void methodsNameTheirCallersAndNestAsDeepAsTheyDid() throws IOException {
    Tab tab = Tab.open(report);
    assertThat(tab.hover(tab.bar("ranges", "Training.step")))
        .containsPattern("^com.acme.torch.Training.step\nfrom com.acme.torch.Main.\\w+:\\d+\n");
    assertThat(tab.value("look.overdrawnBars()").asInt()).isZero();
    assertThat(tab.value("d3.max(lanes, (lane) => lane.rows.length)").asInt()).isGreaterThan(8);

    double runNs = lengthNs(tab.texts("#figures dd").getFirst());
    tab.click(tab.bar("ranges", "Main.main"));
    assertThat(lengthNs(tab.detail("Time"))).isLessThanOrEqualTo(runNs);
    assertThat(tab.column("Ranges", "open")).isNotEmpty().allMatch(open -> lengthNs(open) <= runNs);
    assertThat(tab.text("#caveats")).doesNotContain("exit");
    assertThat(tab.texts("nav span")).isEmpty();
  }

  @Test
  void staysReadableWhenNarrowAndWhenDark() throws IOException {
    Tab tab = Tab.open(report);
    assertThat(tab.value("look.lightnessOfNames()").asDouble()).isLessThan(30);
    tab.setColours("dark");
    assertThat(tab.value("look.lightnessOfNames()").asDouble()).isGreaterThan(70);

    tab.setWidth(800);
    assertThat(tab.strings("look.cut('td, th, #figures dd, article h3, .scroll')")).isEmpty();
    assertThat(tab.value("look.raggedColumns('Kernels')").asInt()).isZero();
  }

  @Test
  void aReportFromTheMiddleOfAKernelShowsItAndSaysThatItIsAPart() throws IOException {
    long fromNs = longest.beginNs + longest.durationNs / 4;
    long lengthNs = longest.durationNs / 2;
    Tab tab =
        Tab.open(
            Tab.report(
                folder.resolve("part.html"),
                "--from=" + fromNs + "ns",
                "--to=" + (fromNs + lengthNs) + "ns",
                training.folder()));

    assertThat(tab.text("#caveats")).contains("Filtered", "--from", "--to");
    assertThat(tab.texts("nav span")).containsExactly("filtered");
    assertThat(tab.texts("#figures dd")).startsWith(Units.time(lengthNs), Units.time(lengthNs));
    tab.click(tab.bar("stream", KERNEL));
    assertShows(tab, longest);
    assertThat(tab.detail("Launch call")).isEqualTo(longest.call);
  }

  @Test
  void tracesThatLieFarApartAreEachShownAndNamed() throws IOException {
    Tab tab = Tab.open(Tab.report(folder.resolve("both.html"), folder));
    String place = "process (%d|%d)\\S*, GPU 0.*".formatted(training.pid(), other.pid());

    assertThat(tab.texts("article .place span")).isNotEmpty().allMatch(one -> one.matches(place));
    assertThat(tab.texts(tab.table("Kernels") + " td .place"))
        .hasSameSizeAs(tab.column("Kernels", "Kernel"))
        .allMatch(one -> one.matches(place));
    assertThat(tab.text("#caveats")).containsPattern("Process " + training.pid() + "\\S*: Native");
    for (Trace trace : List.of(training, other)) {
      tab.click("#periods button", "process " + trace.pid());
      assertThat(tab.value("look.shareInView('ranges', '.main')").asDouble()).isGreaterThan(.9);
      tab.click(tab.bar("ranges", ".main"));
      assertThat(tab.detail("Where")).startsWith("process " + trace.pid());
    }
    tab.click(tab.table("Kernels") + " td button", KERNEL);
    assertThat(tab.detail("Where")).startsWith("process " + training.pid());
    assertThat(tab.value("look.shareInView('stream', %s)", KERNEL).asDouble()).isGreaterThan(.005);
  }

  @Test
  void oneChosenProcessFillsTheTimelineAndNoOtherIsSpokenOf() throws IOException {
    Trace later =
        Collections.max(
            List.of(training, other), Comparator.comparingLong(t -> t.toEpochNs(t.startNs())));
    Tab tab = Tab.open(Tab.report(folder.resolve("one.html"), "--process", later.pid(), folder));

    assertThat(tab.value("look.shareInView('ranges', '.main')").asDouble()).isGreaterThan(.9);
    assertThat(tab.texts("#processes li")).singleElement().asString().contains("" + later.pid());
    assertThat(tab.text("#caveats")).contains("--process " + later.pid()).doesNotContain("0 ns");
    assertThat(tab.texts("#figures dd")).startsWith(Units.time(later.endNs() - later.startNs()));
  }
}
