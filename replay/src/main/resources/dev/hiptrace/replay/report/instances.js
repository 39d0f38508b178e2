// Leads from a finding, a row, a box or a search to its records in the timeline, and steps through them.

const instances = (() => {
  const bar = d3.select("#instances");
  const kinds = new Map();
  let subject = null;
  let found = { records: [], hidden: 0 };

  const longest = () => d3.greatest(found.records, lengthOf);

  /** The longest is often one of start-up, which says little about a steady problem. */
  const typical = () => d3.sort(found.records, lengthOf)[Math.floor(found.records.length / 2)];

  function look() {
    const [, kind, id] = /^([a-z]+)_(.*)$/s.exec(address.get("show") ?? "") ?? [];
    const text = address.get("search")?.trim();
    subject = kinds.get(kind)?.(id) ?? (text ? { title: `"${text}"`, target: { text } } : null);
    found = markRecordsOf(subject?.target);
  }

  function status() {
    const { records, hidden } = found;
    if (records.length === 0) return "the timeline has no record of it";
    const position = records.indexOf(selection.get()) + 1;
    const count = position > 0 ? `${formatCount(position)} of ${formatCount(records.length)}` : counted(records.length, "record");
    return hidden > 0 ? `${count}, and ${formatCount(hidden)} more in merged blocks` : count;
  }

  function step(by) {
    const { records } = found;
    const now = records.indexOf(selection.get());
    const next = now >= 0 ? now + by : byBegin.left(records, selection.get()?.begin ?? viewport.get().from) + Math.min(by, 0);
    if (records.length > 0) selection.reveal(records.at(next % records.length));
  }

  const steps = {
    previous: () => step(-1),
    next: () => step(1),
    longest: () => longest() && selection.reveal(longest()),
    clear: () => address.set({ show: null, search: null }),
  };
  bar.selectAll("button").on("click", (event) => steps[event.target.dataset.step]());

  address.on(["show", "search"], look);
  address.on(["show", "search", "bar"], () => {
    bar.attr("hidden", subject ? null : "").select("span").text(subject && `${subject.title}: ${status()}`);
  });

  return {
    ...steps,
    isActive: () => found.records.length > 0,

    /**
     * Declares a kind of thing that leads to the timeline. For an id, `describe` gives a title and a target, and may
     * give the record to `start` at, or ask for a `typical` one instead of the longest.
     */
    define: (kind, describe) => kinds.set(kind, describe),

    show(kind, id) {
      address.remember();
      address.set({ show: kind ? `${kind}_${id}` : null });
      const start = subject?.start ?? (subject?.typical ? typical() : longest());
      if (start) selection.reveal(start);
      else selection.set(null);
      goToSection("timeline");
    },
  };
})();
