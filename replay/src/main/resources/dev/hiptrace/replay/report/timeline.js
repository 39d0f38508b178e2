// What surrounds the canvas: the pointer, the axis, the legend, the buttons, and a word on each limit that was reached.
{
  const surface = d3.select(canvas.element);

  const zoom = d3
    .zoom()
    .clickDistance(3)
    // A plain turn of the wheel scrolls the page.
    .filter((event) => (event.type === "wheel" ? event.ctrlKey || event.metaKey : !event.button))
    .wheelDelta((event) => -clamp(event.deltaY * (event.deltaMode ? 0.2 : 0.01), -1, 1))
    .duration(0)
    .on("zoom", ({ transform }) => {
      if (!following) moveTo(transform.rescaleX(wholePeriod()).domain());
    });

  // The gesture and the address each follow the other, but not in a circle.
  let following = false;

  function wholePeriod() {
    const { period } = viewport.get();
    return d3.scaleLinear([period.from, period.to], [canvas.frame().left, canvas.frame().right]);
  }

  function moveTo([from, to]) {
    following = true;
    viewport.show(from, to);
    following = false;
  }

  function followAddress() {
    if (following) return;
    const { from, to, left, right } = canvas.frame();
    const whole = wholePeriod();
    const span = whole.domain()[1] - whole.domain()[0];
    const plot = [[left, 0], [right, 1]];
    zoom.extent(plot).translateExtent(plot).scaleExtent([1, Math.max(1, span / viewport.MIN_SPAN_NS)]);
    following = true;
    surface.call(zoom.transform, d3.zoomIdentity.translate(left, 0).scale(span / (to - from)).translate(-whole(from), 0));
    following = false;
  }

  /** Labels carry as many decimals as it takes to tell them apart, and one that would be cut is left out. */
  function drawAxis() {
    const { from, to, left, right } = canvas.frame();
    const x = d3.scaleLinear([from, to], [left, right]);
    const count = (right - left) / 150;
    const [unitNs, unit] = to >= 1e9 ? [1e9, "s"] : to >= 1e6 ? [1e6, "ms"] : [1e3, "us"];
    const decimals = d3.precisionFixed(d3.tickStep(from, to, count) / unitNs);
    const format = (ns) => `${(ns / unitNs).toFixed(decimals)} ${unit}`;
    const ticks = x.ticks(count).filter((ns) => x(ns) + 4 * format(ns).length < right);
    d3.select("#timeline .axis g").call(d3.axisTop(x).tickValues(ticks).tickSizeOuter(0).tickFormat(format));
  }

  function drawPeriods() {
    const buttons = d3.select("#periods").attr("hidden", periods.length > 1 ? null : "").selectAll("button");
    buttons
      .data(periods)
      .join("button")
      .attr("aria-pressed", (period) => period === viewport.get().period)
      .text(({ processes, from }) => `${placeOf(processes.map((process) => ({ process })))} at ${formatTime(from)}`)
      .on("click", (_, period) => viewport.showAll(period));
  }

  function update() {
    followAddress();
    drawAxis();
    drawPeriods();
  }

  surface
    .call(zoom)
    .on("pointerdown", () => canvas.element.focus({ preventScroll: true }))
    .on("click", (event) => selection.set(canvas.pick(event).slice ?? null))
    .on("pointerleave", hideTooltip)
    .on("pointermove", (event) => {
      const { row, slice, onName } = event.buttons ? {} : canvas.pick(event);
      if (slice) showTooltip(event, tooltipOf(slice));
      else if (row && onName) showTooltip(event, [laneTitle(row.lane), scaleOf(row.lane)]);
      else hideTooltip();
    });
  d3.select("#zoom-in").on("click", () => viewport.zoomBy(3, selection.get()?.begin));
  d3.select("#zoom-out").on("click", () => viewport.zoomBy(1 / 3, selection.get()?.begin));
  d3.select("#zoom-reset").on("click", () => viewport.showAll());
  address.on(["time"], update);
  addEventListener("resize", update);

  const used = CATEGORIES.filter((category) => labels.some((label) => label.category === category));
  const legend = d3.select("#timeline .legend").selectAll("li").data(used).join("li");
  legend.append("i").style("background", (category) => COLOURS[category]);
  legend.append("span").text(String);

  const limits = [
    lanes.length === 0 && "No record lies in this time.",
    resolutionNs > 0 && `Records shorter than ${formatTime(resolutionNs)} are merged into blocks; --from and --to give a part in full.`,
    report.timeline.labelsFull && "There are too many names and stacks to keep all, so links and the search miss some; filters narrow a report.",
    ...lanes
      .filter((lane) => lane.crowded > 0)
      .map((lane) => `${laneTitle(lane)} is over ${MAX_ROWS} rows deep: its last row has ${counted(lane.crowded, "more bar")} drawn over it.`),
  ];
  d3.select("#limits").selectAll("li").data(limits.filter(Boolean)).join("li").text(String);
}
