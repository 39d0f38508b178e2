package dev.hiptrace.replay.findings;

import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.TraceFolders;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.replay.text.Json;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code hiptrace findings}. */
@Command(
    name = "findings",
    description = "Lists what to fix, the costliest first, each with its Java line.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  hiptrace findings hiptrace-out",
      "  hiptrace findings --latest --fail-on leaked-buffer,failed-call hiptrace-out",
      "  hiptrace findings --format json hiptrace-out | jq '.findings[].rule'"
    })
public final class FindingsCommand implements Callable<Integer> {
  private static final int MAX_SHOWN = 20;
  private static final int MAX_PATH_FRAMES = 5;

  record Answer(boolean simulated, List<String> caveats, List<Finding> findings) {}

  @Mixin private Streams streams = new Streams();
  @Mixin private TraceFolders folders = new TraceFolders();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private Json.Format format = Json.Format.TEXT;

  @Option(
      names = "--all",
      description = "Every finding, not only the first " + MAX_SHOWN + ", and names in full.")
  private boolean all;

  @Option(
      names = "--fail-on",
      paramLabel = "RULE",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      converter = FindingsGate.RuleId.class,
      description = "Exit with 1 if one of these rules, or 'any', finds something.")
  private @Nullable List<String> failOn;

  @ArgGroup(validate = false, heading = "Filters:%n")
  private Filter filter = new Filter();

  @Override
  public Integer call() throws IOException {
    if (failOn != null && failOn.isEmpty()) {
      throw new Failure(Failure.BAD_USAGE, "--fail-on names no rule");
    }
    Job job = folders.open(streams, filter);
    FindingsGate gate = failOn == null ? null : new FindingsGate(failOn, job);
    List<Finding> findings = Findings.of(job, job.jvms());
    List<String> caveats = new ArrayList<>(job.caveats());
    caveats.addAll(Findings.blindSpots(job.jvms()));
    if (format == Json.Format.JSON) {
      Json.print(new Answer(job.simulated(), caveats, findings), streams.out());
    } else {
      caveats.forEach(this::print);
      boolean nameProcess = job.jvms().size() > 1;
      print(findings.stream().filter(one -> !one.onlyInforms()).toList(), nameProcess);
      findings.stream().filter(Finding::onlyInforms).forEach(one -> inform(one, nameProcess));
    }
    streams.out().flush();
    return gate == null ? 0 : gate.check(findings, streams);
  }

  private void print(List<Finding> findings, boolean nameProcess) {
    print(findings.isEmpty() ? "No findings." : Units.count(findings.size(), "finding") + ".");
    int shown = all ? findings.size() : Math.min(MAX_SHOWN, findings.size());
    for (int i = 0; i < shown; i++) {
      Finding finding = findings.get(i);
      print("");
      print("%s. %s: %s [%s]".formatted(i + 1, finding.title(), finding.stake(), finding.rule()));
      print("   at   " + finding.where(nameProcess));
      if (finding.path().size() > 1) {
        print(
            "   path "
                + finding.around(MAX_PATH_FRAMES).stream()
                    .map(Text::withoutPackage)
                    .collect(joining(" > ")));
      }
      print("   why  " + finding.evidence());
      finding.relatedLines().forEach(line -> print("        " + line));
      if (finding.kernel() != null) {
        print("   name " + (all ? finding.kernel() : "is shortened; --all gives it in full"));
      }
      print("   fix  " + finding.advice());
    }
    if (shown < findings.size()) {
      print("");
      print("... and " + Units.count(findings.size() - shown) + " more; --all lists them.");
    }
  }

  private void inform(Finding note, boolean nameProcess) {
    print("");
    print(
        "Note [%s] at %s: %s %s"
            .formatted(note.rule(), note.where(nameProcess), note.evidence(), note.advice()));
  }

  private void print(String line) {
    streams.out().println(Text.printable(line));
  }
}
