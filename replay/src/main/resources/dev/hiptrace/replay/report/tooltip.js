// The text that follows the pointer.

function showTooltip(event, lines) {
  const tooltip = d3.select("#tooltip").attr("hidden", null).text(lines.filter(Boolean).join("\n"));
  const { offsetWidth, offsetHeight } = tooltip.style("left", "0").node();
  const below = event.clientY + 16 + offsetHeight < innerHeight;
  tooltip
    .style("left", `${clamp(event.clientX + 12, 0, innerWidth - offsetWidth - 20)}px`)
    .style("top", `${below ? event.clientY + 16 : event.clientY - offsetHeight - 8}px`);
}

const hideTooltip = () => d3.select("#tooltip").attr("hidden", "");

addEventListener("scroll", hideTooltip, true);
