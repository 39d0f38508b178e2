// Gives each lane its rows: a slice goes in the first that is free, which also nests ranges.

const MAX_ROWS = 64;

for (const lane of lanes) {
  lane.rows = [];
  lane.crowded = 0;
  const slices = lane.blocks.length === 0 ? lane.records : [...lane.records, ...lane.blocks].sort((a, b) => a.begin - b.begin);
  for (const slice of slices) {
    // A block has gaps, so it shares a row with whatever is as short as its own records.
    const isFree = (row) => lane.kind === "track" || (slice.count > 1 ? row.longUntil : row.takenUntil) <= slice.begin;
    let row = lane.rows.find(isFree);
    if (!row && lane.rows.length < MAX_ROWS) {
      row = { lane, slices: [], reach: [], takenUntil: -Infinity, longUntil: -Infinity, top: 0, height: 0 };
      lane.rows.push(row);
    } else if (!row) {
      row = lane.rows.at(-1);
      lane.crowded++;
    }
    slice.row = row;
    row.slices.push(slice);
    // The latest end so far never falls, so that it can be searched.
    row.reach.push(Math.max(row.reach.at(-1) ?? -Infinity, slice.end));
    if (slice.count === 1) row.takenUntil = Math.max(row.takenUntil, slice.end);
    if (slice.count === 1 && slice.total >= resolutionNs) row.longUntil = row.takenUntil;
  }
}

// A frame may pass over most slices, so what it needs of each lies side by side in memory.
for (const row of lanes.flatMap((lane) => lane.rows)) {
  const column = (valueOf) => new Float64Array(row.slices.length).map((_, index) => valueOf(row.slices[index]));
  row.begins = column((slice) => slice.begin);
  row.ends = column((slice) => slice.end);
  row.amounts = column((slice) => (row.lane.kind === "track" ? slice.value : slice.total));
}

/** Visits the indexes of the slices. */
function forEachBetween({ begins, ends, reach }, from, to, visit) {
  for (let i = d3.bisectLeft(reach, from); i < begins.length && begins[i] <= to; i++) {
    if (ends[i] >= from) visit(i);
  }
}

/** The record at this time, or else the slice within the tolerance that has most of the time. */
function sliceAt(row, ns, toleranceNs) {
  const near = [];
  forEachBetween(row, ns - toleranceNs, ns + toleranceNs, (index) => near.push(row.slices[index]));
  const isHit = (slice) => slice.count === 1 && slice.begin <= ns && ns <= slice.end && slice.total >= toleranceNs;
  return near.findLast(isHit) ?? d3.greatest(near, (slice) => slice.total);
}

function nearestSlice(row, ns) {
  const next = byBegin.left(row.slices, ns);
  const around = row.slices.slice(Math.max(0, next - 1), next + 1);
  return d3.least(around, (slice) => Math.max(slice.begin - ns, ns - slice.end));
}
