// The panel under the timeline, with all that is known of the selected slice.

address.on(["bar"], () => {
  const slice = selection.get();
  const panel = d3.select("#details").attr("hidden", slice ? null : "");
  if (!slice) return;
  panel.select("h3").text(titleOf(slice));

  panel
    .select(".tools")
    .selectAll("button")
    .data([{ text: "Zoom to it", to: slice }, ...linksOf(slice)])
    .join("button")
    .text((link) => link.text)
    .on("click", (_, link) => {
      selection.reveal(link.to);
      canvas.element.focus({ preventScroll: true });
    });

  const lines = panel.select("dl").text("").selectAll("div").data(linesOf(slice)).join("div");
  lines.append("dt").text((line) => line.name);
  lines.append("dd").text((line) => line.value);

  const frames = slice.label ? stackOf(slice.label).toReversed() : [];
  panel.select(".stack h3").text(`${slice.lane.kind === "idle" ? "Where most of it went" : "Java stack"}, innermost first`);
  panel
    .select(".stack")
    .attr("hidden", frames.length > 0 ? null : "")
    .select("ol")
    .selectAll("li")
    .data(frames)
    .join("li")
    .classed("caller", (frame) => frame === slice.label.caller)
    .text(String);
});
