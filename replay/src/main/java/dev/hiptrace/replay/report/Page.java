package dev.hiptrace.replay.report;

import static java.util.stream.Collectors.toSet;

import dev.hiptrace.replay.findings.Finding;
import dev.hiptrace.replay.findings.Findings;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.summary.Remarks;
import dev.hiptrace.replay.summary.Summarizer;
import dev.hiptrace.replay.summary.Summary;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** All that the report's scripts draw. Every list is capped, which caps the file. */
record Page(
    boolean simulated,
    boolean cutInTime,
    List<Header.TracedProcess> processes,
    List<String> caveats,
    List<Header.Figure> figures,
    List<String> remarks,
    List<Card> findings,
    int omittedFindings,
    Charts.Flames flameGraph,
    Drawing timeline,
    List<Tracks.Drawn> tracks,
    List<Sheet> tables,
    List<FullName> fullNames) {

  /** What a kernel's short name stands for. */
  record FullName(String label, String name) {}

  private static final int MAX_NAME_LENGTH = 200;
  private static final int MAX_LINE_LENGTH = 1000;
  static final int MAX_ROWS = 2000;
  private static final int MAX_FINDINGS = 100;
  private static final int MAX_FULL_NAMES_LENGTH = 2_000_000;

  static Page of(Job job) {
    Summary summary = Summarizer.summarize(job, Long.MAX_VALUE);
    List<Finding> findings = Findings.of(job, job.jvms());
    KernelLabels labels = job.kernelLabels();
    Charts charts = new Charts(job, listedIds(summary));
    List<Header.TracedProcess> processes = job.jvms().stream().map(Header::process).toList();
    List<String> caveats = Header.caveats(job, summary);
    boolean cutInTime = job.filter().fromNs() > 0 || job.filter().toNs() < Long.MAX_VALUE;
    return new Page(
        summary.simulated(),
        cutInTime,
        processes,
        caveats.stream().limit(MAX_ROWS).map(Page::line).toList(),
        Header.figures(summary, processes, cutInTime),
        Remarks.of(summary).stream().filter(remark -> !caveats.contains(remark)).toList(),
        findings.stream().limit(MAX_FINDINGS).map(Card::of).toList(),
        Math.max(0, findings.size() - MAX_FINDINGS),
        charts.flames(labels),
        charts.timeline(labels),
        charts.tracks(),
        Sheet.allOf(summary, MAX_ROWS),
        fullNames(summary));
  }

  private static Set<Long> listedIds(Summary summary) {
    return summary.externalIds().stream()
        .limit(MAX_ROWS)
        .map(Summary.ExternalId::id)
        .filter(Objects::nonNull)
        .collect(toSet());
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

  static String line(String text) {
    return Text.shorten(Text.printable(text), MAX_LINE_LENGTH);
  }
}
