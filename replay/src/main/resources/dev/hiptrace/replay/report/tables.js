// The tables. Each row leads to its records, and says where they ran.
{
  const ROWS_AT_A_TIME = 100;
  /** A column of names up to this length is not wrapped. */
  const SHORT_NAME = 36;
  const SUBJECTS = ["Kernel", "Host code at", "Feeding threads at"];
  const afterDevices = report.tables.findIndex(({ title }) => title === "Devices") + 1;
  const tables = report.tables.toSpliced(afterDevices, 0, gapsTable).filter((table) => table.rows.length > 0);
  const onePlace = report.processes.length === 1 && new Set(labelsOf({ lanes: ["stream"] }).map((label) => label.device)).size <= 1;

  const isNumber = (table, column) => table.rows[0].values[column] !== null;
  /** Names come first here, and the row's subject before the others; a terminal has them last. */
  const columnsOf = (table) =>
    d3.sort(d3.range(table.headings.length), (column) => isNumber(table, column), (column) => !SUBJECTS.includes(table.headings[column]));
  const namesOf = (table, row) => columnsOf(table).filter((column) => !isNumber(table, column)).map((column) => row.cells[column]);
  const placeOfRow = (row) => (row.place ??= placeOf(row.start ? [row.start.label] : labelsOf(bestOf(row.targets))));

  instances.define("row", (id) => {
    const table = tables[id.split("_")[0]];
    const row = table?.rows?.[id.split("_")[1]];
    return row?.targets && { title: row.start?.label.name ?? namesOf(table, row)[0], target: bestOf(row.targets), start: row.start };
  });

  const collator = new Intl.Collator("en", { numeric: true });
  const isInteger = (text) => /^-?\d+$/.test(text);

  /** Ids are names, but sort as the numbers that they are. */
  function compareCells(a, b, column) {
    if (a.values[column] !== null) return a.values[column] - b.values[column];
    const [one, other] = [a.cells[column], b.cells[column]];
    return isInteger(one) && isInteger(other) ? Number(BigInt(one) - BigInt(other)) : collator.compare(one, other);
  }

  /** One row of a table is in the order of the Tab key, and the arrow keys reach the others. */
  function onKey(event) {
    const row = event.target.closest("tr");
    const next = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling }[event.key];
    if (!next) return;
    event.preventDefault();
    next.querySelector("button").focus();
  }

  function drawTable(table, number) {
    const section = d3.select("#tables").append("section");
    const title = section.append("div").attr("class", "tools");
    title.append("h2").text(table.title);
    if (onePlace) title.append("span").attr("class", "hint place").text(placeOf([{ process: 0 }, ...labelsOf({ lanes: ["stream"] })]));
    const element = section.append("div").attr("class", "scroll").append("table");
    const note = section.append("p").attr("class", "hint");
    const more = section.append("button").attr("class", "more");

    const columns = columnsOf(table);
    const letters = table.headings.map((heading, column) => Math.max(heading.length + 1, d3.max(table.rows, (row) => row.cells[column].length)));
    const cellClass = (column) => (isNumber(table, column) ? "number" : letters[column] <= SHORT_NAME ? "name short" : "name");
    const styleCells = (cells) => cells.attr("class", cellClass).style("--letters", (column) => letters[column]);
    const needsPlace = !onePlace && !table.headings.includes("Device");
    const [sortKey, rowsKey] = [`sort${number}`, `rows${number}`];
    const indexes = new Map(table.rows.map((row, index) => [row, index]));

    const headings = element.append("thead").append("tr").selectAll("th").data(columns).join("th").call(styleCells);
    headings
      .append("button")
      .text((column) => table.headings[column])
      .on("click", (event, column) => {
        const before = event.target.parentElement.getAttribute("aria-sort");
        const descends = before ? before === "ascending" : isNumber(table, column);
        address.set({ [sortKey]: `${column}_${descends ? "descending" : "ascending"}` });
      });
    const body = element.append("tbody").on("keydown", onKey);

    function drawRow(row, position) {
      const cells = d3.select(this).selectAll("td").data(columns).join("td").call(styleCells);
      cells.filter((_, index) => index > 0).text((column) => row.cells[column]);
      const first = cells.filter((_, index) => index === 0);
      first
        .append("button")
        .attr("class", "link")
        .attr("tabindex", position === 0 ? 0 : -1)
        .attr("title", (column) => fullNames.get(row.cells[column]))
        .text((column) => row.cells[column] || "(no name)")
        .on("click", () => instances.show("row", `${number}_${indexes.get(row)}`));
      if (needsPlace) first.append("div").attr("class", "place").text(placeOfRow(row));
    }

    address.on([sortKey, rowsKey, "search"], () => {
      const text = address.get("search")?.trim() ?? "";
      const rows = table.rows.filter((row) => namesOf(table, row).some((name) => nameContains(name, text)));
      const [column, order] = (address.get(sortKey) ?? "").split("_");
      const sorted = columns.find((one) => String(one) === column);
      if (sorted !== undefined) rows.sort((a, b) => (order === "descending" ? -1 : 1) * compareCells(a, b, sorted));
      headings.attr("aria-sort", (one) => (one === sorted ? order : null));

      const shown = rows.slice(0, Math.max(ROWS_AT_A_TIME, Number(address.get(rowsKey)) || 0));
      body.text("").selectAll("tr").data(shown).join("tr").each(drawRow);
      more
        .attr("hidden", rows.length > shown.length ? null : "")
        .text(`Show more of ${formatCount(rows.length)}`)
        .on("click", () => address.set({ [rowsKey]: shown.length + 4 * ROWS_AT_A_TIME }));
      const omitted = `The search and hiptrace summary --all have ${counted(table.omittedRows, "more row")}.`;
      note.text([table.omittedRows > 0 && omitted, ...table.notes].filter(Boolean).join(" "));
      section.attr("hidden", rows.length > 0 ? null : "");
    });
  }

  function stackWhatDoesNotFit() {
    const all = d3.selectAll("#tables table").classed("stacked", false);
    all.filter((_, index, nodes) => nodes[index].offsetWidth > nodes[index].parentElement.clientWidth).classed("stacked", true);
  }

  tables.forEach(drawTable);
  address.on(["search", ...tables.flatMap((_, number) => [`sort${number}`, `rows${number}`])], stackWhatDoesNotFit);
  addEventListener("resize", stackWhatDoesNotFit);
}
