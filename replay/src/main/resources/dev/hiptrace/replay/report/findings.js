// The findings' cards.
{
  const AT_FIRST = 6;
  const section = d3.select("#findings");

  for (const [index, finding] of report.findings.entries()) {
    finding.index = index;
    finding.target = bestOf(finding.targets);
  }

  const gpusOf = d3.rollup(labelsOf({ lanes: ["stream"] }), (own) => [...new Set(own.map((label) => label.device))], (label) => label.process);
  const onlyGpuOf = (process) => (gpusOf.get(process)?.length === 1 ? gpusOf.get(process)[0] : undefined);

  /** Another process may have the same problem at another line, where the target does not reach. */
  function placeOfFinding({ processes, target }) {
    const own = report.processes.flatMap(({ label }, process) => (processes.includes(label) ? [{ process, device: onlyGpuOf(process) }] : []));
    return placeOf([...own, ...labelsOf(target)]);
  }

  instances.define("finding", (index) => {
    const finding = report.findings[index];
    return finding?.target && { title: finding.title, target: finding.target, typical: !finding.startUp };
  });

  const cards = section.select(".cards").selectAll("article").data(report.findings).join("article");
  cards.attr("data-rule", (finding) => finding.rule);
  const title = cards.append("h3");
  title.append("span").text((finding) => `${finding.index + 1}. ${finding.title}`);
  title.append("span").text((finding) => finding.stake);
  const where = cards.append("details");
  where.append("summary").append("code").text((finding) => finding.where);
  where.append("pre").text((finding) => finding.path.join("\n"));
  cards.append("p").text((finding) => finding.evidence);
  cards.append("ul").selectAll("li").data((finding) => finding.related).join("li").text(String);
  cards.append("p").attr("class", "advice").text((finding) => finding.advice);
  const foot = cards.append("p").attr("class", "place");
  foot.append("button").attr("class", "link").text("Show in timeline").on("click", (_, { index }) => instances.show("finding", index));
  foot.append("span").text(placeOfFinding);

  const mentions = ({ title, where, evidence, path, related }, text) =>
    [title, where, evidence, ...path, ...related].some((words) => contains(words, text));

  section.select(".more").on("click", () => {
    address.set({ findings: "all" });
    section.node().focus({ preventScroll: true });
  });

  address.on(["search", "findings"], () => {
    const text = address.get("search")?.trim() ?? "";
    const matching = report.findings.filter((finding) => mentions(finding, text));
    const shown = address.get("findings") ? matching : matching.slice(0, AT_FIRST);
    const more = matching.length - shown.length;
    cards.attr("hidden", (finding) => (shown.includes(finding) ? null : ""));
    section.select(".more").attr("hidden", more > 0 ? null : "").text(`Show ${more} more`);
    const notes = [
      report.findings.length === 0 && "No findings.",
      report.findings.length > 0 && text && `${matching.length} of ${report.findings.length} mention "${text}".`,
      report.omittedFindings > 0 && more === 0 && `hiptrace findings --all lists ${formatCount(report.omittedFindings)} more.`,
    ];
    section.select(".hint").text(notes.filter(Boolean).join(" "));
  });
}
