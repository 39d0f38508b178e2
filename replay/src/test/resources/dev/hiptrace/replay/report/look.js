// Finds things on a report for Tab.java, which then clicks and types. It changes nothing but the scrolling.
const look = {
  painted: () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done()))),

  /** A long report is unpacked after it has loaded. If a script fails, the test finds the error among the events. */
  drawn: () =>
    new Promise((done) => {
      addEventListener("error", () => done());
      addEventListener("unhandledrejection", () => done());
      if (window.report) done();
      new MutationObserver(() => done()).observe(document.body, { attributes: true });
    }),

  all: (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility()),

  /** The page puts off writing the address, and timers fire in order. */
  address: () => new Promise((done) => setTimeout(() => done(location.hash), 150)),

  hasFocus: (selector) => document.activeElement.matches(selector),

  isOnScreen(selector) {
    const { top, bottom } = document.querySelector(selector).getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  },

  back: () =>
    new Promise((done) => {
      addEventListener("hashchange", () => done(), { once: true });
      history.back();
    }),

  table(title) {
    const index = [...document.querySelectorAll("#tables h2")].findIndex((heading) => heading.textContent === title);
    if (index < 0) throw new Error(`no table "${title}"`);
    return `#tables section:nth-child(${index + 1})`;
  },

  column(title, heading) {
    const index = look.all(`${look.table(title)} th`).findIndex((cell) => cell.textContent === heading);
    return look.all(`${look.table(title)} td:nth-child(${index + 1})`).map((cell) => cell.firstChild?.textContent ?? "");
  },

  detail: (name) => look.all("#details dt").find((term) => term.textContent === name)?.nextSibling.textContent,

  element(selector, text) {
    const element = look.all(selector).find((one) => (one.ariaLabel ?? one.textContent).includes(text));
    if (!element) throw new Error(`no ${selector} has "${text}"`);
    element.scrollIntoView({ block: "center" });
    const [{ left, top, width, height }] = element.getClientRects();
    return [left + width / 2, top + height / 2];
  },

  shownBars(kind, text) {
    const { from, to } = viewport.get();
    return canvas
      .rows()
      .filter((row) => row.lane.kind === kind)
      .flatMap((row) => row.slices)
      .filter((slice) => slice.end > from && slice.begin < to && (slice.label?.name ?? laneTitle(slice.lane)).includes(text));
  },

  async bar(kind, text) {
    const slice = d3.greatest(look.shownBars(kind, text), (one) => one.value + lengthOf(one) * (kind !== "track"));
    if (!slice) throw new Error(`no bar of ${kind} has "${text}"`);
    const scroller = document.querySelector(".lanes");
    scroller.scrollIntoView({ block: "center" });
    scroller.scrollTop = slice.row.top - 50;
    await look.painted();
    const { left, top } = canvas.element.getBoundingClientRect();
    const x = (pixelOf(canvas.frame(), slice.begin) + pixelOf(canvas.frame(), slice.end)) / 2;
    return [left + x, top + slice.row.top - scroller.scrollTop + slice.row.height / 2];
  },

  /** The colours, as #rrggbb, of the canvas's pixels that are at least half solid. */
  colours(x, y, width, height) {
    const { data } = canvas.element.getContext("2d").getImageData(x, y, width, height);
    return d3
      .range(0, data.length, 4)
      .filter((i) => data[i + 3] >= 127)
      .map((i) => d3.rgb(data[i], data[i + 1], data[i + 2]).formatHex());
  },

  /** What most of the pixels of a lane's first row are painted as. */
  paintedAs(name) {
    const { left, right } = canvas.frame();
    const row = canvas.rows().find(({ lane }) => lane.name === name);
    const distance = (one, other) => d3.sum(["r", "g", "b"], (part) => Math.abs(d3.rgb(one)[part] - d3.rgb(other)[part]));
    const categoryOf = (colour) => d3.least(CATEGORIES, (category) => distance(COLOURS[category], colour));
    return d3.mode(look.colours(left, row.top + 1, right - left, 1).map(categoryOf));
  },

  /** From 0 to 100: that of the lanes' names. */
  lightnessOfNames: () => d3.lab(d3.mode(look.colours(0, 4, canvas.frame().left, 16))).l,

  /** How much is drawn in the gap above the row of the first thread, which only an arrow crosses. */
  arrowPixels() {
    const { left, right } = canvas.frame();
    const { top } = canvas.rows().find((row) => isOfThread(row.lane));
    return look.colours(left, top - 3 - document.querySelector(".lanes").scrollTop, right - left, 2).length;
  },

  /** How much of the view's time the widest of these bars takes. */
  shareInView(kind, text) {
    const frame = canvas.frame();
    const widthOf = (slice) => pixelOf(frame, slice.end) - pixelOf(frame, slice.begin);
    return d3.max(look.shownBars(kind, text), widthOf) / (frame.right - frame.left);
  },

  overdrawnBars: () => d3.sum(canvas.rows(), ({ slices }) => d3.pairs(slices).filter(([one, next]) => next.begin < one.end).length),

  /** The number of records on lanes of this kind, and their time. */
  totals(kind) {
    const slices = look.shownBars(kind, "");
    return [d3.sum(slices, (slice) => slice.count), d3.sum(slices, (slice) => slice.total)];
  },

  /** A target that asks for nothing is that of a table which RowTargets.java does not know. */
  isDeadEnd: (target) => Object.keys(target).length === 0 || labelsOf(target).length === 0,

  /** The findings and rows that lead to no record. */
  deadEnds: () => [
    ...report.findings.filter(({ target }) => labelsOf(target).length === 0).map(({ title }) => title),
    ...report.tables.flatMap(({ title, rows }) =>
      rows.filter(({ targets }) => look.isDeadEnd(bestOf(targets))).map(({ cells }) => `${title}: ${cells}`),
    ),
  ],

  /** From now on, notes how long each drag's event takes until the canvas has its new pixels. */
  timeFrames() {
    const isTiming = "framesMs" in look;
    look.framesMs = [];
    if (isTiming) return;
    let beginMs;
    addEventListener("mousemove", () => (beginMs = performance.now()), true);
    // The page has asked for its frame by now, so this follows it. Reading a pixel ends the painting.
    address.on(["time"], () =>
      requestAnimationFrame(() => {
        canvas.element.getContext("2d").getImageData(0, 0, 1, 1);
        look.framesMs.push(performance.now() - beginMs);
      }),
    );
  },

  /** How many of a table's cells do not end where their heading does. */
  raggedColumns(title) {
    const endOf = (cell) => Math.round(cell.getBoundingClientRect().right);
    const headings = look.all(`${look.table(title)} th`);
    return look.all(`${look.table(title)} td`).filter((cell) => endOf(cell) !== endOf(headings[cell.cellIndex])).length;
  },

  /** The texts that do not fit in their elements, or that reach past the page's edge. */
  cut(selector) {
    const isCut = (element) =>
      element.scrollWidth > element.clientWidth + 1 ||
      element.getBoundingClientRect().right > element.closest("section, main").getBoundingClientRect().right;
    return look.all(selector).filter(isCut).map((element) => element.textContent);
  },
};
