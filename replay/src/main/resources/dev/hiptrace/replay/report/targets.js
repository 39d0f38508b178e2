// Finds the records that a target describes. Target.java lists its parts; the page adds `path`, `method` and `text`.

const contains = (name, text) => name !== undefined && name.toLowerCase().includes(text.toLowerCase());
const nameContains = (name, text) => contains(name, text) || contains(fullNames.get(name), text);

/** A range's row may stand for many names, with a star for each number. */
const hasStem = (name, stem) => stem.includes("*") && name.replace(/\d+/g, "*") === stem.replace(/\d+/g, "*");

const LABEL_TESTS = {
  lanes: (label, kinds) => kinds.includes(label.lane),
  categories: (label, categories) => categories.includes(label.category),
  processes: (label, names) => names.includes(report.processes[label.process].label),
  device: (label, device) => label.device === device,
  name: (label, name) => label.name === name || (label.lane === "ranges" && hasStem(label.name, name)),
  caller(label, caller) {
    const own = label.capturedAt ?? label.caller ?? "";
    return own === caller || own.endsWith(`.${caller}`);
  },
  activity: (label, activity) => (label.activity ?? label.name) === activity,
  waitingFor: (label, line) => label.waitingFor === line,
  frame: (label, frame) => stackOf(label).includes(frame),
  method: (label, method) => stackOf(label).some((frame) => withoutLine(frame) === method),
  path: (label, path) => path.every((frame, depth) => stackOf(label)[depth] === frame),
  depth: (label, depth) => stackOf(label).length === depth,
  text: (label, text) => nameContains(label.name, text) || stackOf(label).some((frame) => contains(frame, text)),
};

const factIndexes = d3.rollup(d3.range(facts.length), ([index]) => index, (i) => facts[i].name, (i) => facts[i].value);
const indexOfFact = ({ name, value }) => factIndexes.get(name)?.get(value);

const labelsWithFact = (() => {
  let byFact;
  function gather() {
    const all = facts.map(() => new Set());
    for (const lane of recordLanes) {
      for (const { detail, label } of lane.records) detail.facts.forEach((index) => all[index].add(label));
    }
    return all;
  }
  return (fact) => [...((byFact ??= gather())[indexOfFact(fact)] ?? [])];
})();

const partsOf = (target) => Object.keys(target).filter((part) => part in LABEL_TESTS);
const fits = (label, target, parts = partsOf(target)) => parts.every((part) => LABEL_TESTS[part](label, target[part]));

function labelsOf(target) {
  const parts = partsOf(target);
  return (target.fact ? labelsWithFact(target.fact) : labels).filter((label) => fits(label, target, parts));
}

/**
 * Marks a target's slices as found, and returns its records in the order of time. Blocks hide the others, whose
 * number is unknown for a fact.
 */
function markRecordsOf(target) {
  const wanted = new Set(target ? labelsOf(target) : []);
  const fact = target?.fact && indexOfFact(target.fact);
  const records = [];
  for (const lane of recordLanes) {
    for (const slice of lane.records) {
      slice.found = wanted.has(slice.label) && (fact === undefined || slice.detail.facts.includes(fact));
      if (slice.found) records.push(slice);
    }
    for (const block of lane.blocks) block.found = fact === undefined && wanted.has(block.label);
  }
  const hidden = fact === undefined ? d3.sum(wanted, (label) => label.count) - records.length : 0;
  return { records: records.sort((a, b) => a.begin - b.begin), hidden };
}

/** Of targets that are each less exact than the one before, the first that leads anywhere. */
const bestOf = (targets) => targets.find((target) => labelsOf(target).length > 0) ?? targets[0];
