// Numbers and names as people read them.

/** As Units.java does it, so that a figure reads the same in every part. */
function scaled(amount, step, units) {
  let unit = 0;
  for (; Math.abs(amount) >= step - 0.5 && unit < units.length - 1; unit++) amount /= step;
  const decimals = unit === 0 || Math.abs(amount) >= 99.95 ? 0 : Math.abs(amount) >= 9.995 ? 1 : 2;
  return `${amount.toFixed(decimals)} ${units[unit]}`;
}

const formatTime = (ns) => scaled(ns, 1000, ["ns", "us", "ms", "s"]);
const formatBytes = (bytes) => scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
const formatCount = d3.format(",");
const formatShare = d3.format(".1%");
const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** A moment in seconds, exact to a hundredth of the length of what happened then. */
function formatMoment(ns, lengthNs) {
  const decimals = clamp(11 - Math.floor(Math.log10(Math.max(1, lengthNs))), 3, 9);
  return `${(ns / 1e9).toFixed(decimals)} s`;
}

const withoutPackage = (frame) => frame.split(".").slice(-2).join(".");
const withoutLine = (frame) => frame.replace(/:\d+$/, "");
