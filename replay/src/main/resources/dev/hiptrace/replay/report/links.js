// What ties one record to another: an op to its launch and to the call that waited, a gap to the op that ended it.

/** An op's launch. The call is missing if it was merged into a block, or is not in the report. */
function launchOf(op) {
  const lane = recordLanes[op.detail?.launchLane];
  if (!lane) return null;
  const begin = op.begin - op.wait;
  const call = lane.records[byBegin.left(lane.records, begin)];
  return { lane, begin, call: call?.begin === begin ? call : null };
}

const opsOf = (() => {
  let byCall;
  return (call) => {
    byCall ??= d3.group(
      lanes.filter((lane) => lane.kind === "stream").flatMap((lane) => lane.records),
      (op) => launchOf(op)?.call,
    );
    return byCall.get(call) ?? [];
  };
})();

/** The sync or copy that the launching thread was in when the op ended. */
function waiterOf(op) {
  const calls = launchOf(op)?.lane.records ?? [];
  const call = calls[byBegin.left(calls, op.end) - 1];
  return call?.end >= op.end && ["sync", "copy"].includes(call.label.category) ? call : null;
}

function enderOf(gap) {
  const { process, device } = gap.lane;
  return lanes
    .filter((lane) => lane.kind === "stream" && lane.process === process && lane.device === device)
    .map((lane) => lane.records[byBegin.left(lane.records, gap.end)])
    .find((op) => op?.begin === gap.end);
}

/** Where one can go from a slice; the first is along its arrow. */
function linksOf(slice) {
  if (slice.count > 1) return [];
  const { kind } = slice.lane;
  const links = [
    { text: "Go to its launch", to: kind === "stream" && launchOf(slice)?.call },
    { text: "Go to the call that waited", to: kind === "stream" && waiterOf(slice) },
    { text: "Go to its work on the GPU", to: kind === "calls" && opsOf(slice)[0] },
    { text: "Go to the work that ended it", to: kind === "idle" && enderOf(slice) },
  ];
  return links.filter((link) => link.to);
}

/** The arrows of a slice, each from a row and a time to an op. */
function arrowsOf(slice) {
  const MAX_ARROWS = 50;
  const { kind } = slice.lane;
  const ops = kind === "stream" ? [slice] : kind === "calls" ? opsOf(slice).slice(0, MAX_ARROWS) : [];
  return ops
    .map((op) => ({ op, launch: launchOf(op) }))
    .filter(({ launch }) => launch)
    .map(({ op, launch }) => ({ row: launch.call?.row ?? launch.lane.rows[0], ns: launch.begin, op }));
}
