package dev.hiptrace.replay.report;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.findings.Finding;
import dev.hiptrace.replay.findings.Findings;
import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.measure.GpuStacks;
import dev.hiptrace.replay.measure.Resources;
import dev.hiptrace.replay.summary.Remarks;
import dev.hiptrace.replay.summary.Summarizer;
import dev.hiptrace.replay.summary.Summary;
import dev.hiptrace.replay.summary.SummaryTables;
import dev.hiptrace.replay.text.Bundled;
import dev.hiptrace.replay.text.Json;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.Table;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the report's scripts draw. Every list is capped, which caps the file. */
record Page(
    boolean simulated,
    List<String> processes,
    List<String> caveats,
    List<Figure> figures,
    List<String> remarks,
    List<Card> findings,
    int omittedFindings,
    List<FlameGraph.Box> flameGraph,
    Timeline.Drawing timeline,
    List<MemoryChart.Series> memory,
    List<Table> tables,
    List<FullName> fullNames) {

  record Figure(String label, String value) {}

  /** What a kernel's short name stands for. */
  record FullName(String label, String name) {}

  record Card(
      String title,
      String stake,
      String rule,
      String where,
      List<String> path,
      String evidence,
      List<String> related,
      String advice) {}

  static final int MAX_NAME_LENGTH = 200;
  private static final int MAX_ROWS = 500;
  private static final int MAX_FINDINGS = 100;
  private static final int MAX_PATH_FRAMES = 40;
  private static final int MAX_FULL_NAMES_LENGTH = 2_000_000;
  private static final Pattern SLOT = Pattern.compile("/\\*\\{\\{(.+?)}}\\*/");

  static Page of(Job job, Filter filter) {
    List<Jvm> jvms = filter.select(job);
    Summary summary = Summarizer.summarize(job, filter);
    List<Finding> findings = Findings.of(job, jvms);
    long fromNs = Math.max(0, filter.fromNs());
    long toNs = Math.max(fromNs + 1, Math.min(job.durationNs(), filter.toNs()));
    GpuStacks stacks = new GpuStacks();
    Timeline timeline = new Timeline(jvms.size() > 1);
    MemoryChart memory = new MemoryChart(fromNs, toNs, filter);
    for (Jvm jvm : jvms) {
      Predicate<ThreadRecord> wanted = filter.forRecordsOf(jvm);
      Resources resources = new Resources(memory.listenerFor(jvm, jvms.size() > 1));
      jvm.read(
          record -> {
            if (record instanceof ApiCall call) {
              resources.add(call);
            }
            if (record instanceof ThreadRecord caused && wanted.test(caused)) {
              timeline.add(jvm, caused);
              if (caused instanceof GpuOp op) {
                stacks.add(jvm, op);
              }
            } else if (record instanceof TimedRecord timed
                && !(record instanceof ThreadRecord)
                && jvm.sinceStart(timed.endNs()) >= fromNs
                && jvm.sinceStart(timed.beginNs()) <= toNs) {
              timeline.add(jvm, timed);
            }
          });
      resources.finish(jvm.coverage());
    }
    SummaryTables tables = new SummaryTables(summary, MAX_ROWS, false);
    KernelLabels labels = job.kernelLabels();
    List<String> caveats = new ArrayList<>(job.caveats());
    caveats.addAll(Findings.blindSpots(jvms));
    if (summary.tracerCost().overstatesIdle()) {
      Remarks.tracerCost(summary).ifPresent(caveats::add);
    }
    return new Page(
        summary.simulated(),
        lines(summary.processes().stream().map(Summary.TracedProcess::description)),
        lines(caveats.stream()),
        figures(summary),
        Remarks.of(summary).stream().filter(remark -> !caveats.contains(remark)).toList(),
        findings.stream()
            .limit(MAX_FINDINGS)
            .map(finding -> card(finding, jvms.size() > 1))
            .toList(),
        Math.max(0, findings.size() - MAX_FINDINGS),
        FlameGraph.of(stacks, labels),
        timeline.drawing(fromNs, toNs, labels),
        memory.series(),
        Stream.of(
                tables.looseEnds(),
                List.of(tables.devices(), tables.callers()),
                tables.details(true))
            .flatMap(List::stream)
            .filter(table -> !table.rows().isEmpty())
            .map(Page::shortened)
            .toList(),
        fullNames(summary));
  }

  /** Those of the heaviest kernels, as many as fit. */
  private static List<FullName> fullNames(Summary summary) {
    List<FullName> names = new ArrayList<>();
    long length = 0;
    for (Map.Entry<String, String> entry : summary.shortNames().toList()) {
      length += entry.getValue().length();
      if (length <= MAX_FULL_NAMES_LENGTH) {
        names.add(new FullName(name(entry.getKey()), Text.printable(entry.getValue())));
      }
    }
    return names;
  }

  static String name(String text) {
    return Text.shorten(Text.printable(text), MAX_NAME_LENGTH);
  }

  private static List<String> lines(Stream<String> lines) {
    return lines
        .limit(MAX_ROWS)
        .map(line -> Text.shorten(Text.printable(line), 3 * MAX_NAME_LENGTH))
        .toList();
  }

  private static List<Figure> figures(Summary summary) {
    long busyNs = summary.devices().stream().mapToLong(Summary.Device::busyNs).sum();
    List<@Nullable Long> idleNs =
        summary.devices().stream().<@Nullable Long>map(Summary.Device::idleNs).toList();
    String gpus = idleNs.size() > 1 ? idleNs.size() + " GPUs" : "GPU";
    boolean idleKnown = idleNs.stream().allMatch(Objects::nonNull);
    long peakBytes =
        summary.devices().stream().mapToLong(Summary.Device::peakMemoryBytes).max().orElse(0);
    return List.of(
        new Figure("run", Units.time(summary.durationNs())),
        new Figure(gpus + " busy", Units.time(busyNs)),
        new Figure(
            gpus + " idle",
            idleKnown
                ? Units.time(idleNs.stream().mapToLong(ns -> requireNonNull(ns)).sum())
                : "unknown"),
        new Figure("GPU ops", Units.count(summary.total().ops())),
        new Figure("API calls", Units.count(summary.total().calls())),
        new Figure("copied", Units.bytes(summary.total().bytes())),
        new Figure("peak GPU memory", Units.bytes(peakBytes)));
  }

  private static Card card(Finding finding, boolean nameProcess) {
    List<String> innermostFirst = new ArrayList<>(finding.around(MAX_PATH_FRAMES));
    Collections.reverse(innermostFirst);
    List<String> path = innermostFirst.stream().map(Page::name).toList();
    return new Card(
        name(finding.title()),
        finding.stake(),
        finding.rule(),
        name(finding.where(nameProcess)),
        path,
        lines(Stream.of(finding.evidence())).get(0),
        lines(finding.relatedLines().stream()),
        finding.advice());
  }

  private static Table shortened(Table table) {
    List<List<Table.Cell>> rows =
        table.rows().stream()
            .map(
                row ->
                    row.stream()
                        .map(cell -> new Table.Cell(name(cell.text()), cell.value()))
                        .toList())
            .toList();
    return new Table(name(table.title()), table.headings(), rows, table.omittedRows());
  }

  /** Fills the template's slots in one pass, so that no text from a trace is read as a slot. */
  String html() throws IOException {
    Matcher slots = SLOT.matcher(Bundled.text(Page.class, "page.html"));
    StringBuilder html = new StringBuilder();
    while (slots.find()) {
      // Only a "<" could end the script element that holds the data.
      String content =
          slots.group(1).equals("data")
              ? Json.compact(this).replace("<", "\\u003c")
              : Bundled.text(Page.class, slots.group(1));
      slots.appendReplacement(html, Matcher.quoteReplacement(content));
    }
    return slots.appendTail(html).toString();
  }
}
