{
  const ROW = 18;
  const LANE_GAP = 6;
  const MAX_ROWS = 8;
  const MAX_CANVAS_PIXELS = 16000;
  const COLOURS = {
    kernel: "#6ea8ec", copy: "#6cc79a", fill: "#a8d672", barrier: "#c3cad4", sync: "#e9c65b",
    memory: "#d79ad8", call: "#aab4c2", failed: "#f0605d", range: "#b3a4f2", method: "#f7bf8c",
    mark: "#8a6fe8", pause: "#f08a7c", window: "#d3e2d8",
  };
  const { fromNs, resolutionNs, labels } = report.timeline;

  /** Puts each slice in the first row that is free, which also nests ranges. */
  function toRows(numbers) {
    const rows = [];
    for (let i = 0; i < numbers.length; i += 5) {
      const [begin, duration, count, total, label] = numbers.slice(i, i + 5);
      // Merged blocks may overlap a little without being nested.
      const free = (row) => row.at(-1).end <= begin + (row.at(-1).count > 1 ? resolutionNs : 0);
      const row = rows.find(free) ?? (rows.length < MAX_ROWS ? (rows[rows.length] = []) : rows.at(-1));
      row.push({ begin, end: begin + duration, count, total, label: labels[label] });
    }
    return rows;
  }

  let height = 0;
  const lanes = report.timeline.lanes.map(({ name, kind, slices }, index, all) => {
    const continues = kind === "calls" && all[index - 1]?.kind === "ranges" && all[index - 1].name === name;
    const lane = { name, continues, rows: toRows(slices), top: height - (continues ? LANE_GAP : 0) };
    height = lane.top + lane.rows.length * ROW + LANE_GAP;
    return lane;
  });
  const toNs = report.timeline.toNs;
  const whole = d3.scaleLinear().domain([fromNs, toNs]);
  const canvas = d3.select("#timeline canvas");
  const pen = canvas.node().getContext("2d");
  let x = whole;

  function drawRow(row, top, right) {
    const [from, to] = x.domain();
    const pixelsPerNs = (right - NAME_WIDTH) / (to - from);
    let paintedUpTo = -Infinity;
    for (const slice of row) {
      if (slice.end < from) continue;
      if (slice.begin > to) break;
      const left = NAME_WIDTH + Math.max(0, slice.begin - from) * pixelsPerNs;
      const width = Math.max(1, NAME_WIDTH + (Math.min(slice.end, to) - from) * pixelsPerNs - left);
      if (left + width < paintedUpTo + 0.9) continue;
      paintedUpTo = left + width;
      // A block is as solid as it is busy.
      pen.globalAlpha = slice.count > 1 ? Math.min(1, 0.3 + slice.total / (slice.end - slice.begin || 1)) : 1;
      pen.fillStyle = COLOURS[slice.label.category];
      pen.fillRect(left, top, width > 4 ? width - 1 : width, ROW - 2);
      pen.globalAlpha = 1;
      if (width > 30) {
        const { name, category } = slice.label;
        const text = category === "method" ? withoutPackage(name) : name;
        write(slice.count > 1 ? `${formatCount(slice.count)} merged` : text, left + 4, top, width - 8, "#1b2330");
      }
    }
  }

  function write(text, left, top, room, colour) {
    const fits = Math.floor(room / pen.measureText("m").width);
    pen.fillStyle = colour;
    pen.fillText(text.length > fits ? `${text.slice(0, fits - 1)}\u2026` : text, left, top + 12);
  }

  function draw() {
    const width = whole.range()[1];
    const { color: ink, borderTopColor: line } = getComputedStyle(document.getElementById("timeline"));
    pen.clearRect(0, 0, width, height);
    pen.font = `11px ${getComputedStyle(document.body).getPropertyValue("--code")}`;
    for (const lane of lanes) {
      if (!lane.continues) {
        pen.fillStyle = line;
        pen.fillRect(0, lane.top, width, 1);
        write(lane.name, 0, lane.top + 4, NAME_WIDTH - 8, ink);
      }
      lane.rows.forEach((row, index) => drawRow(row, lane.top + 4 + index * ROW, width));
    }
    d3.select("#timeline .axis g").call(timeAxis(d3.axisTop, x));
    drawMemory(x);
  }

  function describe(event) {
    const [px, py] = d3.pointer(event);
    const lane = lanes.findLast(({ top }) => top + 4 <= py);
    const row = lane?.rows[Math.floor((py - lane.top - 4) / ROW)];
    if (row && px < NAME_WIDTH) return showTooltip(event, [lane.name]);
    const slice = row?.findLast(({ begin, end }) => x(begin) - 2 <= px && px <= x(end) + 2);
    if (!slice) return hideTooltip();
    showTooltip(event, [
      slice.count > 1 && `${formatCount(slice.count)} merged, ${formatTime(slice.total)} in all; the longest:`,
      slice.label.name,
      slice.label.caller && `from ${slice.label.caller}`,
      slice.label.capturedAt && `captured at ${slice.label.capturedAt}`,
      `${formatTime(slice.end - slice.begin)} at ${(slice.begin / 1e9).toFixed(6)} s`,
      fullNames.get(slice.label.name),
    ]);
  }

  const zoom = d3
    .zoom()
    .scaleExtent([1, Math.max(1, (toNs - fromNs) / 1000)])
    // A plain turn of the wheel scrolls the page.
    .filter((event) => (event.type === "wheel" ? event.ctrlKey || event.metaKey : !event.button))
    .wheelDelta((event) => -Math.max(-1, Math.min(1, event.deltaY * (event.deltaMode ? 0.2 : 0.01))))
    .on("zoom", ({ transform }) => {
      x = transform.rescaleX(whole);
      draw();
    });

  function fit() {
    const width = chartWidth() - 16;
    const density = Math.min(devicePixelRatio, MAX_CANVAS_PIXELS / height);
    const plot = [[NAME_WIDTH, 0], [width, height]];
    const [from, to] = x.domain();
    whole.range([NAME_WIDTH, width]);
    const sameView = d3.zoomIdentity.translate(NAME_WIDTH, 0).scale((toNs - fromNs) / (to - from)).translate(-whole(from), 0);
    canvas.attr("width", width * density).attr("height", height * density);
    canvas.style("width", `${width}px`).style("height", `${height}px`);
    pen.scale(density, density);
    d3.select("#timeline .axis").attr("width", width + 16);
    canvas.call(zoom.extent(plot).translateExtent(plot)).call(zoom.transform, sameView);
  }

  const used = Object.keys(COLOURS).filter((category) => labels.some((label) => label.category === category));
  drawLegend("#timeline .legend", used, (category) => COLOURS[category]);
  d3.select("#timeline .axis").attr("height", 26).append("g").attr("transform", "translate(0,25)");
  if (resolutionNs > 0) {
    const merged = ` Records shorter than ${formatTime(resolutionNs)} are merged; --from and --to give a part in full.`;
    d3.select("#timeline .hint").append("span").text(merged);
  }
  canvas.on("pointermove", describe).on("pointerleave", hideTooltip);
  d3.select("#zoom-in").on("click", () => canvas.call(zoom.scaleBy, 3));
  d3.select("#zoom-out").on("click", () => canvas.call(zoom.scaleBy, 1 / 3));
  d3.select("#zoom-reset").on("click", () => canvas.call(zoom.transform, d3.zoomIdentity));
  addEventListener("resize", fit);
  fit();
}
