// The one slice whose details are shown.

const selection = {
  get() {
    const [lane, row, index] = (address.get("bar") ?? "").split("_").map(Number);
    return lanes[lane]?.rows[row]?.slices[index] ?? null;
  },

  set(slice) {
    const place = slice && [lanes.indexOf(slice.lane), slice.lane.rows.indexOf(slice.row), slice.row.slices.indexOf(slice)];
    address.set({ bar: place?.join("_") ?? null });
  },

  /** Selects a slice, and pans to it if it is out of sight. */
  follow(slice) {
    const { from, to } = viewport.get();
    if (slice.end < from || slice.begin > to) viewport.show(slice.begin - (to - from) / 2, slice.begin + (to - from) / 2);
    selection.set(slice);
  },

  /** Selects a slice and zooms to it. The other ends of its arrows are shown too, unless it would vanish. */
  reveal(slice) {
    const length = Math.max(lengthOf(slice), 1000);
    const ends = arrowsOf(slice).flatMap(({ ns, op }) => [ns, op.end]);
    const near = ends.filter((ns) => Math.abs(ns - slice.begin) < 100 * length);
    const [from, to] = d3.extent([slice.begin, slice.begin + length, ...near]);
    const margin = Math.max(length, (to - from) / 3);
    viewport.show(from - margin, to + margin, periods.find((period) => period.processes.includes(slice.lane.process)));
    selection.set(slice);
  },
};
