// Unpacks what Page.java wrote. A slice is a record, a block of merged records, or a step of a track.

const { labels, details, facts, resolutionNs } = report.timeline;
const fullNames = new Map(report.fullNames.map(({ label, name }) => [label, name]));

/** All slices have the same fields, which keeps the loops over them fast. */
function unpack(lane, numbers, stride, fill) {
  const slices = [];
  for (let i = 0, begin = 0; i < numbers.length; i += stride) {
    begin += numbers[i];
    const duration = numbers[i + 1];
    const slice = {
      lane, begin, end: begin + duration, count: 1, total: duration,
      label: null, detail: null, wait: 0, value: 0, row: null, found: false,
    };
    fill(slice, i + 2);
    slices.push(slice);
  }
  return slices;
}

function unpackLane({ records, blocks, ...lane }) {
  lane.records = unpack(lane, records, 5, (slice, i) => {
    slice.label = labels[records[i]];
    slice.detail = details[records[i + 1]];
    slice.wait = records[i + 2];
  });
  lane.blocks = unpack(lane, blocks, 5, (slice, i) => {
    slice.label = labels[blocks[i]];
    slice.count = blocks[i + 1];
    slice.total = blocks[i + 2];
  });
  return lane;
}

function unpackTrack({ steps, ...track }) {
  track.kind = "track";
  track.records = unpack(track, steps, 3, (slice, i) => (slice.value = steps[i]));
  track.blocks = [];
  track.peak = d3.max(track.records, (step) => step.value);
  track.full = track.unit === "per mille" ? 1000 : Math.max(1, track.peak);
  return track;
}

const recordLanes = report.timeline.lanes.map(unpackLane);
const isCounter = (lane) => lane.kind === "track" && lane.unit !== "bytes";
const isOfThread = (lane) => ["ranges", "calls", "samples"].includes(lane.kind);

/** From top to bottom. A GPU's tracks follow its streams. */
const lanes = d3.sort(
  [...recordLanes, ...report.tracks.map(unpackTrack)],
  (lane) => lane.process,
  (lane) => (isOfThread(lane) ? Infinity : lane.kind === "jvm" ? -Infinity : (lane.device ?? -1)),
);

/** A label's frames, outermost first. */
function stackOf(label) {
  if (!label.frames) {
    const { frames, nodes } = report.timeline.stacks;
    label.frames = [];
    for (let node = label.stack ?? -1; node >= 0; node = nodes[2 * node]) label.frames.push(frames[nodes[2 * node + 1]]);
    label.frames.reverse();
  }
  return label.frames;
}

const factsOf = (slice) => slice.detail?.facts.map((index) => facts[index]) ?? [];
const lengthOf = (slice) => slice.end - slice.begin;
const byBegin = d3.bisector((slice) => slice.begin);

/** "process 42, GPU 0 and 1; process 43" for any things that have a process and may have a device. */
function placeOf(things) {
  const MAX_NAMED = 3;
  const byProcess = d3.sort(d3.group(things, (thing) => thing.process), ([process]) => process);
  const places = byProcess.slice(0, MAX_NAMED).map(([process, own]) => {
    const devices = d3.sort(new Set(own.map((thing) => thing.device).filter((device) => device >= 0)));
    return `process ${report.processes[process].label}${devices.length > 0 ? `, GPU ${devices.join(" and ")}` : ""}`;
  });
  if (byProcess.length > MAX_NAMED) places.push(`${byProcess.length - MAX_NAMED} more`);
  return places.join("; ");
}
