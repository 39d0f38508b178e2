// A slice in words, for its tooltip and its details.

const TRACK_UNITS = {
  bytes: formatBytes,
  "bytes per second": (rate) => scaled(rate, 1000, ["B/s", "kB/s", "MB/s", "GB/s", "TB/s"]),
  "per mille": (value) => formatShare(value / 1000),
};

const GAPS_LEFT_OUT = "Gaps under 50 us, and those before a GPU's first kernel, are left out.";

const laneTitle = (lane) => (report.processes.length > 1 ? `${report.processes[lane.process].label}: ` : "") + lane.name;

const scaleOf = ({ kind, unit, full }) => kind === "track" && `from 0 to ${TRACK_UNITS[unit](full)}`;

function titleOf(slice) {
  if (slice.lane.kind === "track") return `${slice.lane.name}: ${TRACK_UNITS[slice.lane.unit](slice.value)}`;
  if (slice.count > 1) return `${formatCount(slice.count)} merged, ${formatTime(slice.total)} in all; the longest: ${slice.label.name}`;
  return slice.label.name;
}

/** A gap's facts begin with the shares of its causes. */
const chiefCauseOf = (gap) => factsOf(gap).find(({ name }) => name.endsWith("%"))?.value;

/** What fits on a bar. A sample is known by the method that it caught. */
function captionOf(slice) {
  const { count, label } = slice;
  if (count > 1) return `${formatCount(count)} merged`;
  if (label.lane === "idle") return chiefCauseOf(slice) ?? label.name;
  if (label.lane === "samples") return `${withoutPackage(withoutLine(label.caller ?? ""))} ${label.name}`;
  return label.category === "method" ? withoutPackage(label.name) : label.name;
}

const timeOf = (slice) => `${formatTime(lengthOf(slice))} at ${formatMoment(slice.begin, lengthOf(slice))}`;

/** How a line of Java bears on the slice. */
function callerOf({ label }) {
  if (label?.lane === "idle") return { name: "Waiting for", value: label.waitingFor };
  return { name: label?.lane === "samples" ? "At" : "From", value: label?.caller };
}

/** A gap whose activity is no more than its cause has no stack of its own. */
function stackTitleOf({ label }) {
  if (label?.lane !== "idle") return "Java stack";
  return label.name.endsWith(label.activity) ? "Stack of the work that ended it" : "Where most of it went";
}

function tooltipOf(slice) {
  const caller = callerOf(slice);
  return [
    titleOf(slice),
    caller.value && `${caller.name.toLowerCase()} ${caller.value}`,
    slice.label?.capturedAt && `captured at ${slice.label.capturedAt}`,
    timeOf(slice),
    ...(slice.lane.kind === "idle" ? factsOf(slice).map(({ name, value }) => `${name}: ${value}`) : []),
    fullNames.get(slice.label?.name),
  ];
}

/** An op's wait for its turn, and its thread's wait for it. */
function waitsOf(op) {
  const launch = launchOf(op);
  const waiter = waiterOf(op);
  return [
    { name: "Launched", value: launch && formatMoment(launch.begin, Math.min(lengthOf(op), Math.abs(op.wait))) },
    { name: "Wait", value: launch && `${formatTime(Math.max(0, op.wait))} from its launch to its start` },
    { name: "Awaited", value: waiter && `in ${waiter.label.name} for ${formatTime(lengthOf(waiter))}, at ${waiter.label.caller}` },
  ];
}

/** The verdict is about all launches of the kernel from its line. */
function limitOf(label) {
  const table = report.tables.find(({ headings }) => headings.includes("Limit"));
  const verdict = table?.rows.find(({ targets }) => fits(label, targets[0]))?.cells[table.headings.indexOf("Limit")];
  if (!verdict) return null;
  const [name, isEstimated] = [verdict.replace(" ~", ""), verdict.endsWith("~")];
  const explained = table.notes.find((note) => note.startsWith(`${name}:`)) ?? name;
  return isEstimated ? `${explained} This is an estimate.` : explained;
}

function linesOf(slice) {
  const { lane, label } = slice;
  const moment = (ns) => formatMoment(ns, lengthOf(slice));
  const ops = lane.kind === "calls" ? opsOf(slice) : [];
  const lines = [
    { name: "Time", value: `${formatTime(lengthOf(slice))}, from ${moment(slice.begin)} to ${moment(slice.end)}` },
    { name: "Where", value: lane.kind === "stream" ? `${placeOf([{ process: lane.process }])}, ${lane.name}` : placeOf([label ?? lane]) },
    { name: "Sampled", value: lane.kind === "samples" && slice.count === 1 && `at ${moment(slice.end)}; it stands for the time before` },
    callerOf(slice),
    { name: "Captured at", value: label?.capturedAt },
    ...(lane.kind === "stream" ? waitsOf(slice) : []),
    { name: "GPU work", value: ops.length > 0 && `${counted(ops.length, "op")}, ${formatTime(d3.sum(ops, lengthOf))}` },
    { name: "Limit", value: lane.kind === "stream" && slice.count === 1 && limitOf(label) },
    ...factsOf(slice),
    { name: "Each record", value: slice.count > 1 && `hiptrace report --from ${slice.begin}ns --to ${slice.end + 1}ns` },
  ];
  return lines.filter((line) => line.value);
}
