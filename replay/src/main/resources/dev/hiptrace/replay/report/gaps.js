// The table of idle gaps, longest first. It is made from the timeline, in the form of the summary's tables.

const gapsTable = (() => {
  /** Gaps.java keeps so many of the longest out of blocks. */
  const MAX_GAPS = 2000;
  const all = lanes.filter((lane) => lane.kind === "idle").flatMap((lane) => lane.records);
  const longest = d3.sort(all, (gap) => -lengthOf(gap)).slice(0, MAX_GAPS);
  const shorter = d3.sum(labelsOf({ lanes: ["idle"] }), (label) => label.count) - longest.length;
  return {
    title: "Idle gaps",
    headings: ["length", "at", "Idle during", "Mostly", "Waiting for"],
    rows: longest.map((gap) => ({
      cells: [
        formatTime(lengthOf(gap)), formatMoment(gap.begin, lengthOf(gap)),
        gap.label.name.replace("idle during ", ""), chiefCauseOf(gap) ?? "", withoutPackage(gap.label.waitingFor ?? ""),
      ],
      values: [lengthOf(gap), gap.begin, null, null, null],
      targets: [{ lanes: ["idle"], name: gap.label.name }],
      start: gap,
    })),
    notes: [shorter > 0 && `The timeline has ${counted(shorter, "shorter gap")}.`, GAPS_LEFT_OUT],
  };
})();
