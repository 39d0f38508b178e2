// The panel under the timeline, with all that is known of the selected slice.

address.on(["bar"], () => {
  const slice = selection.get();
  const panel = d3.select("#details").attr("hidden", slice ? null : "");
  if (!slice) return;
  panel.select(".title").text(titleOf(slice));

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

  const fullName = fullNames.get(slice.label?.name);
  panel.select(".full-name").attr("hidden", fullName ? null : "").select("code").text(fullName);

  const frames = slice.label ? stackOf(slice.label).toReversed() : [];
  panel.select(".stack h3").text(`${stackTitleOf(slice)}, innermost first`);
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
