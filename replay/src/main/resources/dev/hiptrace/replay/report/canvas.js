// Lays the period's lanes out, and paints those that are scrolled into view, with the selection and its arrows.

const canvas = (() => {
  const BAR_HEIGHT = 16;
  const MEMORY_HEIGHT = 28;
  const LANE_GAP = 6;
  const scroller = document.querySelector("#timeline .lanes");
  const element = scroller.querySelector("canvas");
  const pen = element.getContext("2d");
  let rows = [];
  let frame;
  let painting = false;

  function layOut() {
    const { processes } = viewport.get().period;
    rows = lanes.filter((lane) => processes.includes(lane.process)).flatMap((lane) => lane.rows);
    let top = 0;
    for (const row of rows) {
      row.named = row === row.lane.rows[0] && !row.lane.continues;
      row.top = top + (row.named && !isCounter(row.lane) ? LANE_GAP : 0);
      row.height = row.lane.unit === "bytes" ? MEMORY_HEIGHT : BAR_HEIGHT;
      top = row.top + row.height + 2;
    }
    element.parentElement.style.height = `${top + LANE_GAP}px`;
  }

  function measure() {
    layOut();
    const { from, to } = viewport.get();
    const right = scroller.clientWidth;
    const left = Math.round(clamp(right / 4, 100, 230));
    frame = { pen, from, to, left, right, nsPerPixel: (to - from) / (right - left), dimmed: instances.isActive() };
  }

  function takeUpPen() {
    const { clientWidth: width, clientHeight: height } = scroller;
    const pixels = { width: Math.floor(width * devicePixelRatio), height: Math.floor(height * devicePixelRatio) };
    // Setting the size, even to what it is, makes a new buffer.
    if (element.width !== pixels.width || element.height !== pixels.height) Object.assign(element, pixels);
    Object.assign(element.style, { width: `${width}px`, height: `${height}px` });
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(0, -scroller.scrollTop);
    const section = getComputedStyle(document.getElementById("timeline"));
    pen.font = `11px ${section.getPropertyValue("--code")}`;
    frame.letterWidth = pen.measureText("m").width;
    frame.ink = section.color;
    frame.line = section.borderTopColor;
    frame.faintInk = getComputedStyle(document.getElementById("keys")).color;
  }

  function paintName(row) {
    if (row.named) {
      pen.fillStyle = frame.line;
      pen.fillRect(0, row.top - (isCounter(row.lane) ? 1 : 4), frame.right, 1);
      write(frame, laneTitle(row.lane), 0, row.top + 12, frame.left - 8, frame.ink);
    } else if (row === row.lane.rows[0]) {
      write(frame, row.lane.kind, 12, row.top + 12, frame.left - 20, frame.faintInk);
    }
  }

  /** An end that lies out of view is drawn at the edge, so such an arrow is dashed. */
  function paintArrow({ row, ns, op }) {
    const up = op.row.top < row.top;
    const [x0, y0] = [pixelOf(frame, ns), row.top + (up ? 0 : row.height)];
    const [x1, y1] = [pixelOf(frame, op.begin), op.row.top + (up ? op.row.height : 0)];
    const back = up ? 6 : -6;
    pen.setLineDash(ns < frame.from || op.begin > frame.to ? [5, 4] : []);
    pen.stroke(new Path2D(`M${x0},${y0} C${x0},${(y0 + y1) / 2} ${x1},${(y0 + y1) / 2} ${x1},${y1 + back}`));
    pen.setLineDash([]);
    pen.fill(new Path2D(`M${x1},${y1} l-4,${back} h8 z`));
  }

  function paintSelection(slice) {
    if (!rows.includes(slice?.row)) return;
    Object.assign(pen, { strokeStyle: frame.ink, fillStyle: frame.ink, lineWidth: 1.5 });
    const isInView = (from, to) => to >= frame.from && from <= frame.to;
    const arrows = arrowsOf(slice).filter(({ ns, op }) => isInView(ns, op.end));
    arrows.forEach(paintArrow);
    for (const one of new Set([slice, ...arrows.flatMap(({ op }) => [op, launchOf(op).call ?? op])])) {
      const left = pixelOf(frame, one.begin);
      const width = Math.max(2, pixelOf(frame, one.end) - left);
      if (isInView(one.begin, one.end)) pen.strokeRect(left, one.row.top, width, one.row.height);
    }
  }

  function paint() {
    painting = false;
    measure();
    takeUpPen();
    const { scrollTop, clientHeight } = scroller;
    for (const row of rows.filter(({ top, height }) => top + height >= scrollTop && top <= scrollTop + clientHeight)) {
      paintName(row);
      if (row.lane.kind === "track") paintTrack(frame, row);
      else paintBars(frame, row);
    }
    paintSelection(selection.get());
  }

  function repaint() {
    if (!painting) requestAnimationFrame(paint);
    painting = true;
  }

  /** Brings the other end of its arrow into view too, as far as both fit. */
  function scrollToSelection() {
    const slice = selection.get();
    if (!rows.includes(slice?.row)) return;
    const [arrow] = arrowsOf(slice);
    for (const { top, height } of [...(arrow ? [arrow.row, arrow.op.row] : []), slice.row]) {
      scroller.scrollTop = clamp(scroller.scrollTop, top + height + BAR_HEIGHT - scroller.clientHeight, top - BAR_HEIGHT);
    }
  }

  function refit() {
    measure();
    repaint();
  }

  address.on(["time", "bar", "show", "search"], refit);
  address.on(["bar"], scrollToSelection);
  scroller.addEventListener("scroll", repaint);
  addEventListener("resize", refit);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);

  return {
    element,
    frame: () => frame,
    rows: () => rows,

    /** What lies under the pointer: a row, and right of the names perhaps a slice. */
    pick(event) {
      const [x, y] = d3.pointer(event, element);
      const row = rows.find(({ top, height }) => Math.abs(y + scroller.scrollTop - top - height / 2) <= height / 2 + 1);
      if (!row || x < frame.left) return { row, onName: true };
      return { row, slice: sliceAt(row, frame.from + (x - frame.left) * frame.nsPerPixel, 2 * frame.nsPerPixel) };
    },
  };
})();
