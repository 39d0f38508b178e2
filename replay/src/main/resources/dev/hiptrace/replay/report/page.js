// The header, the findings, the tables, and what the charts share.
// Names from the trace reach the page only through text(), never as markup.
const report = JSON.parse(document.getElementById("data").textContent);

const NAME_WIDTH = 210;
const FINDINGS_AT_FIRST = 6;

function scaled(amount, step, units) {
  let unit = 0;
  for (; Math.abs(amount) >= step - 0.5 && unit < units.length - 1; unit++) amount /= step;
  return `${Number(amount.toPrecision(Math.abs(amount) < 1000 ? 3 : 4))} ${units[unit]}`;
}

const formatTime = (ns) => scaled(ns, 1000, ["ns", "us", "ms", "s"]);
const formatBytes = (bytes) => scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
const formatCount = d3.format(",");
const fullNames = new Map(report.fullNames.map(({ label, name }) => [label, name]));
const withoutPackage = (frame) => frame.split(".").slice(-2).join(".");

/** The width inside a section. */
const chartWidth = () => Math.max(NAME_WIDTH + 100, document.querySelector("#timeline h2").clientWidth);

/** Labels carry as many decimals as it takes to tell neighbouring ticks apart. */
function timeAxis(axis, x) {
  const count = (x.range()[1] - x.range()[0]) / 130;
  const end = Math.abs(x.domain()[1]);
  const [unitNs, unit] = end >= 1e9 ? [1e9, "s"] : end >= 1e6 ? [1e6, "ms"] : [1e3, "us"];
  const format = d3.format(`.${d3.precisionFixed(d3.tickStep(...x.domain(), count) / unitNs)}f`);
  return axis(x).ticks(count).tickSizeOuter(0).tickFormat((ns) => `${format(ns / unitNs)} ${unit}`);
}

function showTooltip(event, lines) {
  const tooltip = d3.select("#tooltip").attr("hidden", null).text(lines.filter(Boolean).join("\n"));
  const { offsetWidth, offsetHeight } = tooltip.node();
  const below = event.clientY + 16 + offsetHeight < innerHeight;
  tooltip
    .style("left", `${Math.max(0, Math.min(event.clientX + 12, innerWidth - offsetWidth - 20))}px`)
    .style("top", `${below ? event.clientY + 16 : event.clientY - offsetHeight - 8}px`);
}

const hideTooltip = () => d3.select("#tooltip").attr("hidden", "");

function drawLegend(selector, names, colour) {
  const items = d3.select(selector).selectAll("li").data(names).join("li");
  items.append("i").style("background", colour);
  items.append("span").text(String);
}

for (const list of ["processes", "caveats", "remarks"]) {
  d3.select(`#${list}`).selectAll("li").data(report[list]).join("li").text(String);
}
d3.select("#simulated").attr("hidden", report.simulated ? null : "");

const figures = d3.select("#figures").selectAll("div").data(report.figures).join("div");
figures.append("dt").text((figure) => figure.label);
figures.append("dd").text((figure) => figure.value);

function drawFindings() {
  const section = d3.select("#findings");
  const cards = section.select(".cards").selectAll("article").data(report.findings).join("article");
  cards.attr("data-rule", (finding) => finding.rule);
  const title = cards.append("h3");
  title.append("span").text((finding, index) => `${index + 1}. ${finding.title}`);
  title.append("span").text((finding) => finding.stake);
  const where = cards.append("details");
  where.append("summary").append("code").text((finding) => finding.where);
  where.append("pre").text((finding) => finding.path.join("\n"));
  cards.append("p").text((finding) => finding.evidence);
  cards.append("ul").selectAll("li").data((finding) => finding.related).join("li").text((line) => line);
  cards.append("p").attr("class", "advice").text((finding) => finding.advice);

  const later = cards.filter((_, index) => index >= FINDINGS_AT_FIRST).attr("hidden", "");
  if (cards.empty()) section.append("p").attr("class", "hint").text("No findings.");
  if (later.empty()) return;
  section
    .append("button")
    .text(`Show ${later.size()} more`)
    .on("click", (event) => {
      later.attr("hidden", null);
      event.target.remove();
      if (report.omittedFindings > 0) {
        section.append("p").text(`hiptrace findings --all lists ${formatCount(report.omittedFindings)} more.`);
      }
    });
}

function drawTable(table) {
  const section = d3.select("#tables").append("section");
  section.append("h2").text(table.title);
  if (table.rows.some((row) => row.some((cell) => fullNames.has(cell.text)))) {
    section.append("p").attr("class", "hint").text("Click a kernel's name to see it in full.");
  }
  const isNumber = (column) => "value" in table.rows[0][column];
  // Names come first here; a terminal has them last.
  const columns = d3.sort(d3.range(table.headings.length), isNumber);
  const cellClass = (column) => (isNumber(column) ? "number" : "name");
  const element = section.append("div").attr("class", "scroll").append("table");
  const headings = element.append("thead").append("tr").selectAll("th").data(columns).join("th");
  const rows = element.append("tbody").selectAll("tr").data(table.rows).join("tr");
  rows
    .selectAll("td")
    .data((row) => columns.map((column) => row[column]))
    .join("td")
    .attr("class", (_, index) => cellClass(columns[index]))
    .each(function ({ text }) {
      if (!fullNames.has(text)) return d3.select(this).text(text);
      const details = d3.select(this).append("details");
      details.append("summary").text(text);
      details.append("p").text(fullNames.get(text));
    });
  headings
    .attr("class", cellClass)
    .on("click", function (_, column) {
      const before = this.getAttribute("aria-sort");
      const order = (before ? before === "ascending" : isNumber(column)) ? "descending" : "ascending";
      const key = (row) => row[column].value ?? row[column].text;
      headings.attr("aria-sort", (other) => (other === column ? order : null));
      rows.sort((a, b) => d3[order](key(a), key(b)));
    })
    .append("button")
    .text((column) => table.headings[column]);
  if (table.omittedRows > 0) {
    const more = `hiptrace summary --all lists ${formatCount(table.omittedRows)} more.`;
    section.append("p").attr("class", "hint").text(more);
  }
}

drawFindings();
report.tables.forEach(drawTable);
