/** Draws the memory chart on the timeline's scale, so that the two zoom together. */
const drawMemory = (() => {
  const HEIGHT = 170;
  const FLOOR = HEIGHT - 22;
  const svg = d3.select("#memory svg");
  if (report.memory.length === 0) {
    svg.remove();
    d3.select("#memory").append("p").attr("class", "hint").text("The trace has no allocations.");
    return () => {};
  }
  const colour = d3.scaleOrdinal(d3.schemeTableau10);
  drawLegend("#memory .legend", report.memory.map((series) => series.name), colour);

  // Ticks fall on round numbers of the peak's own unit.
  const peak = Math.max(1, d3.max(report.memory, (series) => d3.max(series.points, (point) => point[1])));
  const unit = 1024 ** Math.floor(Math.log2(peak) / 10);
  const y = d3.scaleLinear([0, peak / unit], [FLOOR, 8]).nice(4);
  const sizes = svg.append("g").attr("transform", `translate(${NAME_WIDTH},0)`);
  const times = svg.append("g").attr("transform", `translate(0,${FLOOR})`);
  const clip = svg.append("clipPath").attr("id", "plot").append("rect").attr("x", NAME_WIDTH).attr("height", HEIGHT);
  const areas = svg
    .append("g")
    .attr("clip-path", "url(#plot)")
    .selectAll("path")
    .data(report.memory)
    .join("path")
    .attr("fill", (series) => colour(series.name))
    .attr("fill-opacity", 0.2)
    .attr("stroke", (series) => colour(series.name));

  const heldAt = (series, ns) => series.points[d3.bisector((point) => point[0]).right(series.points, ns) - 1]?.[1] ?? 0;

  return (x) => {
    const width = x.range()[1];
    svg.attr("width", width).attr("height", HEIGHT);
    clip.attr("width", width - NAME_WIDTH);
    sizes.call(d3.axisLeft(y).ticks(4).tickSize(NAME_WIDTH - width).tickFormat((size) => formatBytes(size * unit)));
    times.call(timeAxis(d3.axisBottom, x));
    const area = d3
      .area((point) => Math.max(-10, Math.min(width + 10, x(point[0]))), FLOOR, (point) => y(point[1] / unit))
      .curve(d3.curveStepAfter);
    areas.attr("d", ({ points }) => area([...points, [report.timeline.toNs, points.at(-1)[1]]]));
    svg.on("pointerleave", hideTooltip).on("pointermove", (event) => {
      const ns = x.invert(d3.pointer(event)[0]);
      showTooltip(event, report.memory.map((series) => `${series.name}: ${formatBytes(heldAt(series, ns))}`));
    });
  };
})();
