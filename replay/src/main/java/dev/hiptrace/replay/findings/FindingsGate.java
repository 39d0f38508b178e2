package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The check of {@code --fail-on}. */
final class FindingsGate {
  private static final int MAX_NAMED = 10;

  /** A misspelt rule would never fail. */
  static final class RuleId implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      String id = text.strip().toLowerCase(Locale.ROOT).replace('_', '-');
      if (!id.equals(RuleNeeds.ANY) && !RuleNeeds.ids().contains(id)) {
        throw new TypeConversionException(
            "'%s' is no rule; give 'any', or some of %s"
                .formatted(text, String.join(", ", RuleNeeds.ids())));
      }
      return id;
    }
  }

  private final List<String> rules;
  private final Job job;
  private boolean sawWork;

  /** Make it before the rules run. */
  FindingsGate(List<String> rules, Job job) {
    this.rules = rules;
    this.job = job;
    job.jvms()
        .forEach(
            jvm ->
                jvm.joinNextPass(
                    record -> sawWork |= record instanceof ApiCall || record instanceof GpuOp));
  }

  /** Returns the exit code. */
  int check(List<Finding> findings, Streams streams) {
    List<Finding> forbidden = findings.stream().filter(this::forbids).toList();
    for (Finding one : forbidden.subList(0, Math.min(MAX_NAMED, forbidden.size()))) {
      streams.say(
          "%s at %s: %s".formatted(one.rule(), one.where(job.jvms().size() > 1), one.stake()));
    }
    if (forbidden.size() > MAX_NAMED) {
      streams.say("and " + Units.count(forbidden.size() - MAX_NAMED) + " more");
    }
    if (!forbidden.isEmpty()) {
      return Failure.CHECK_FAILED;
    }
    List<String> reasons =
        sawWork ? RuleNeeds.whyBlind(rules, job) : List.of("No call or op was found.");
    reasons.forEach(reason -> streams.say("cannot pass: " + reason));
    return reasons.isEmpty() ? 0 : Failure.BAD_TRACE;
  }

  private boolean forbids(Finding finding) {
    return rules.contains(finding.rule())
        || (rules.contains(RuleNeeds.ANY) && !finding.onlyInforms());
  }
}
