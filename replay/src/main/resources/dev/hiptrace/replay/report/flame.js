{
  const ROW = 20;
  const CHARACTER_WIDTH = 7;
  const svg = d3.select("#flame svg");
  const root = d3
    .stratify()
    .id((_, index) => String(index))
    .parentId((box) => (box.parent < 0 ? null : String(box.parent)))(report.flameGraph);
  // A box's own time is the truth: its lightest children may have been left out.
  root.each((node) => (node.value = node.data.gpuNs));
  d3.partition()(root);

  const shadeOf = (name) => ([...name].reduce((hash, c) => (hash * 31 + c.codePointAt(0)) % 997, 7) % 100) / 100;
  const colourOf = ({ data: box, depth }) => {
    if (depth === 0) return "#d5dbe3";
    if (box.op) return d3.interpolateRgb("#7fb5f0", "#8fd6d0")(shadeOf(box.name));
    return d3.interpolateRgb("#f7b27a", "#fbdc94")(shadeOf(box.name.replace(/\.[^.]*$/, "")));
  };

  function label(box, width) {
    const room = Math.floor((width - 8) / CHARACTER_WIDTH);
    const name = box.op || box.name.length <= room ? box.name : withoutPackage(box.name);
    return name.length <= room ? name : room < 4 ? "" : `${name.slice(0, room - 1)}\u2026`;
  }

  let focus = root;

  function draw() {
    const width = chartWidth();
    const x = d3.scaleLinear([focus.x0, focus.x1], [0, width]).clamp(true);
    const widthOf = (node) => x(node.x1) - x(node.x0);
    const shown = root.descendants().filter((node) => widthOf(node) >= 1);
    svg.attr("width", width).attr("height", (d3.max(shown, (node) => node.depth) + 1) * ROW);
    svg.selectAll("g").remove();
    const boxes = svg
      .selectAll("g")
      .data(shown)
      .join("g")
      .attr("transform", (node) => `translate(${x(node.x0)},${node.depth * ROW})`)
      .attr("opacity", (node) => (node.depth < focus.depth ? 0.55 : 1))
      .on("click", (_, node) => {
        focus = node === focus ? root : node;
        draw();
      })
      .on("pointermove", (event, node) =>
        showTooltip(event, [
          node.data.name,
          `${formatTime(node.value)}, ${d3.format(".1%")(node.value / root.value)} of GPU time`,
          node.data.op && fullNames.get(node.data.name),
        ]),
      )
      .on("pointerleave", hideTooltip);
    boxes
      .append("rect")
      .attr("width", (node) => Math.max(0.5, widthOf(node) - 1))
      .attr("height", ROW - 1)
      .attr("rx", 2)
      .attr("fill", colourOf);
    boxes.append("text").attr("x", 4).attr("y", 14).text((node) => label(node.data, widthOf(node)));
  }

  if (root.value > 0) {
    draw();
    addEventListener("resize", draw);
  } else {
    svg.remove();
    d3.select("#flame .hint").text("The trace has no GPU time.");
  }
}
