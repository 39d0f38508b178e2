// The bar at the top, the processes, the totals and the caveats.
{
  d3.selectAll("nav a").on("click", (event) => {
    event.preventDefault();
    goToSection(event.target.dataset.section);
  });
  d3.select("#simulated").attr("hidden", report.simulated ? null : "");
  // An address may lead far from the caveats, and a part must not be taken for the whole there either.
  const filters = report.caveats.find((caveat) => caveat.startsWith("Filtered"));
  d3.select("#filtered").attr("hidden", filters ? null : "").attr("title", filters);

  const list = (id, lines) => d3.select(id).selectAll("li").data(lines).join("li").text(String);
  list("#processes", report.processes.map((process) => process.description));
  list("#caveats", report.caveats);
  list("#remarks", report.remarks);

  const figures = d3.select("#figures").selectAll("div").data(report.figures).join("div");
  figures.append("dt").text((figure) => figure.label);
  figures.append("dd").text((figure) => figure.value);
}
