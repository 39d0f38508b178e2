// Which time the timeline shows. Traces that lie far apart are periods of their own, shown one at a time.

const periods = [];
for (const [index, { beginNs, endNs }] of report.processes.entries()) {
  if (endNs <= beginNs) continue;
  const last = periods.at(-1);
  const isNear = last && beginNs - last.to <= 2 * (last.to - last.from + endNs - beginNs);
  if (isNear) {
    last.to = Math.max(last.to, endNs);
    last.processes.push(index);
  } else {
    periods.push({ from: beginNs, to: endNs, processes: [index] });
  }
}
if (periods.length === 0) periods.push({ from: 0, to: 1000, processes: d3.range(report.processes.length) });

const viewport = {
  MIN_SPAN_NS: 200,

  /** The period and the time in it. Without a time in the address, that is all of the newest period. */
  get() {
    const [from, to] = (address.get("time") ?? "").split("_").map(Number);
    if (!(Number.isFinite(to - from) && to > from)) return { period: periods.at(-1), ...periods.at(-1) };
    const middle = (from + to) / 2;
    const period = d3.least(periods, (one) => Math.max(one.from - middle, middle - one.to));
    return { period, ...viewport.within(period, from, to) };
  },

  within(period, from, to) {
    const span = Math.min(Math.max(to - from, viewport.MIN_SPAN_NS), period.to - period.from);
    const begin = clamp((from + to - span) / 2, period.from, period.to - span);
    return { from: begin, to: begin + span };
  },

  show(from, to, period = viewport.get().period) {
    const shown = viewport.within(period, from, to);
    address.set({ time: `${Math.round(shown.from)}_${Math.round(shown.to)}` });
  },

  showAll: (period = viewport.get().period) => viewport.show(period.from, period.to, period),

  zoomBy(factor, aroundNs) {
    const { from, to } = viewport.get();
    const fixed = aroundNs >= from && aroundNs <= to ? aroundNs : (from + to) / 2;
    viewport.show(fixed - (fixed - from) / factor, fixed + (to - fixed) / factor);
  },

  panBy(share) {
    const { from, to } = viewport.get();
    viewport.show(from + share * (to - from), to + share * (to - from));
  },
};
