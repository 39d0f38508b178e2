// Paints one row. A frame has the pen, the time shown, and the pixels from `left` to `right` that it fills.

const COLOURS = {
  kernel: "#6ea8ec", copy: "#6cc79a", fill: "#a8d672", barrier: "#c3cad4", sync: "#e9c65b",
  memory: "#d79ad8", call: "#aab4c2", failed: "#f0605d", range: "#b3a4f2", method: "#f7bf8c",
  mark: "#8a6fe8", pause: "#f08a7c", window: "#d3e2d8", idle: "#eba9b8", migration: "#5cc4cf",
  "page fault": "#e08f4e", running: "#7fd08a", native: "#c2d36b", waiting: "#cfd6df", locked: "#ee8a8a",
};
const CATEGORIES = Object.keys(COLOURS);
const FAINT = 0.22;
for (const row of recordLanes.flatMap((lane) => lane.rows)) {
  row.colours = Int8Array.from(row.slices, ({ label }) => CATEGORIES.indexOf(label.category));
}

const pixelOf = ({ left, from, to, nsPerPixel }, ns) => left + (clamp(ns, from, to) - from) / nsPerPixel;

function write({ pen, letterWidth }, text, left, baseline, room, colour) {
  const fits = Math.floor(room / letterWidth);
  pen.fillStyle = colour;
  pen.fillText(text.length > fits ? `${text.slice(0, Math.max(0, fits - 1))}\u2026` : text, left, baseline);
}

/** Gathers the slices that are too thin to draw. Each pixel gets the colour that has most of its time. */
class Columns {
  static FAILED = CATEGORIES.indexOf("failed");

  constructor(frame) {
    const width = Math.ceil(frame.right) + 1;
    this.frame = frame;
    this.times = new Float32Array(width * CATEGORIES.length);
    this.busy = new Float32Array(width);
    this.winners = new Int8Array(width).fill(-1);
    this.found = new Int8Array(width).fill(-1);
  }

  add(row, index, left, right) {
    const { times, busy, winners, frame } = this;
    const colour = row.colours[index];
    const pixels = (row.ends[index] - row.begins[index]) / frame.nsPerPixel;
    const time = Math.max(1, row.amounts[index] / Math.max(1, pixels));
    const isFound = frame.dimmed && row.slices[index].found;
    for (let x = Math.floor(left); x <= right; x++) {
      const first = x * CATEGORIES.length;
      busy[x] += time;
      times[first + colour] += colour === Columns.FAILED ? Infinity : time;
      if (winners[x] < 0 || times[first + colour] > times[first + winners[x]]) winners[x] = colour;
      if (isFound) this.found[x] = colour;
    }
  }

  /** A pixel is as solid as it is busy, in a few steps, so that neighbours can be painted together. */
  alphaAt(x) {
    if (this.frame.dimmed) return this.found[x] >= 0 ? 1 : FAINT;
    return 0.5 + Math.round(Math.min(1, this.busy[x] / this.frame.nsPerPixel) * 4) / 8;
  }

  paint(top, height) {
    const { pen } = this.frame;
    const colourAt = (x) => (this.found[x] >= 0 ? this.found[x] : this.winners[x]);
    for (let x = 0, end = 1; x < this.winners.length; x = end++) {
      if (this.winners[x] < 0) continue;
      while (colourAt(end) === colourAt(x) && this.alphaAt(end) === this.alphaAt(x)) end++;
      pen.globalAlpha = this.alphaAt(x);
      pen.fillStyle = COLOURS[CATEGORIES[colourAt(x)]];
      pen.fillRect(x, top, end - x, height);
    }
  }
}

/** A sample this wide gets a tick at the moment when it was taken, so that it does not pass for a range. */
const isCloseSample = (frame, { lane, count, total }) => lane.kind === "samples" && count === 1 && total > 30 * frame.nsPerPixel;

/** Other samples that follow each other at one stack are painted as one bar, which has room for their caption. */
const continues = (frame, bar, sample, left) =>
  bar?.slice.label === sample.label && bar.slice.count + sample.count === 2 && left - bar.right < 1 &&
  !isCloseSample(frame, sample) && !isCloseSample(frame, bar.slice);

function paintBars(frame, row) {
  const { pen } = frame;
  const columns = new Columns(frame);
  const wide = [];
  forEachBetween(row, frame.from, frame.to, (index) => {
    const left = pixelOf(frame, row.begins[index]);
    const right = pixelOf(frame, row.ends[index]);
    if (right - left < 2 || row.slices[index].count > 1) columns.add(row, index, left, right);
    if (row.lane.kind === "samples" && continues(frame, wide.at(-1), row.slices[index], left)) wide.at(-1).right = right;
    else if (right - left >= 2 || row.lane.kind === "samples") wide.push({ slice: row.slices[index], left, right });
  });
  columns.paint(row.top, row.height);
  let writtenUpTo = 0;
  for (const { slice, left, right } of wide) {
    const width = right - left;
    if (width < 2) continue;
    const faint = frame.dimmed && !slice.found;
    pen.globalAlpha = faint ? FAINT : 1;
    pen.fillStyle = COLOURS[slice.label.category];
    if (slice.count === 1) pen.fillRect(left, row.top, width > 4 ? width - 1 : width, row.height);
    if (isCloseSample(frame, slice) && slice.end <= frame.to) {
      pen.fillStyle = "#1b2330";
      pen.fillRect(right - 3, row.top, 2, row.height);
    }
    if (width > 30 && (slice.count === 1 || left >= writtenUpTo)) {
      pen.globalAlpha = faint ? 0.65 : 1;
      write(frame, captionOf(slice), left + 4, row.top + 12, width - 8, faint || slice.count > 1 ? frame.ink : "#1b2330");
      writtenUpTo = left + width;
    }
  }
  pen.globalAlpha = 1;
}

/** A pixel shows the most memory that was held in it, and the mean of a rate. */
function paintTrack(frame, row) {
  const { pen } = frame;
  const { unit, peak, full } = row.lane;
  const values = new Float64Array(Math.ceil(frame.right) + 1);
  forEachBetween(row, frame.from, frame.to, (index) => {
    const value = row.amounts[index];
    const left = pixelOf(frame, row.begins[index]);
    const right = pixelOf(frame, row.ends[index]);
    for (let x = Math.floor(left); x <= right; x++) {
      const covered = Math.min(right, x + 1) - Math.max(left, x);
      values[x] = unit === "bytes" ? Math.max(values[x], value) : values[x] + covered * value;
    }
  });
  pen.fillStyle = unit === "bytes" ? COLOURS.memory : COLOURS.migration;
  pen.beginPath();
  pen.moveTo(frame.left, row.top + row.height);
  for (let x = frame.left; x < frame.right; x++) {
    const y = row.top + row.height * (1 - Math.min(1, values[x] / full));
    pen.lineTo(x, y);
    pen.lineTo(x + 1, y);
  }
  pen.lineTo(frame.right, row.top + row.height);
  pen.fill();
  if (unit === "bytes") write(frame, `peak ${TRACK_UNITS[unit](peak)}`, 0, row.top + 25, frame.left - 8, frame.faintInk);
}
