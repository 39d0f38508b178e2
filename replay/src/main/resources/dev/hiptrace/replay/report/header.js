// The bar at the top, the processes, the totals and the caveats.
{
  d3.selectAll("nav a").on("click", (event) => {
    event.preventDefault();
    goToSection(event.target.dataset.section);
  });
  d3.select("#simulated").attr("hidden", report.simulated ? null : "");

  const list = (id, lines) => d3.select(id).selectAll("li").data(lines).join("li").text(String);
  list("#processes", report.processes.map((process) => process.description));
  list("#caveats", report.caveats);
  list("#remarks", report.remarks);

  const figures = d3.select("#figures").selectAll("div").data(report.figures).join("div");
  figures.append("dt").text((figure) => figure.label);
  figures.append("dd").text((figure) => figure.value);
}
