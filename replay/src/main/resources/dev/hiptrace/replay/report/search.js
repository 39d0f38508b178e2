// The search box and its results. These come from the timeline's labels, so they reach past any table's last row.
// The findings, the flame graph, the timeline and the tables each follow the search in the address.
{
  const AT_FIRST = 10;
  const NOUNS = { stream: "op", calls: "call", ranges: "range", samples: "sample", idle: "gap", migrations: "record", jvm: "record" };
  const box = document.getElementById("search");
  const section = d3.select("#results");

  instances.define("name", (id) => {
    const [, lane, name] = /^([a-z]+)_(.*)$/s.exec(id) ?? [];
    return lane && { title: name, target: { lanes: [lane], name } };
  });
  instances.define("method", (method) => ({ title: method, target: { method, lanes: ["stream", "calls", "samples"] } }));
  instances.define("fact", (index) => {
    const fact = facts[index];
    return fact?.value && { title: `${fact.name} ${fact.value}`, target: { fact } };
  });

  /** "3 ops, 1.2 ms; 7 calls, 40 us" */
  function totalsOf(own) {
    const total = ([lane, some]) => `${counted(d3.sum(some, (one) => one.count), NOUNS[lane])}, ${formatTime(d3.sum(some, (one) => one.totalNs))}`;
    return d3.sort(d3.group(own, (label) => label.lane), ([lane]) => Object.keys(NOUNS).indexOf(lane)).map(total).join("; ");
  }

  function methodsWith(text) {
    const byMethod = new Map();
    for (const label of labels.filter(({ lane }) => lane !== "ranges" && lane !== "idle")) {
      for (const method of new Set(stackOf(label).filter((frame) => contains(frame, text)).map(withoutLine))) {
        if (!byMethod.has(method)) byMethod.set(method, []);
        byMethod.get(method).push(label);
      }
    }
    return [...byMethod].map(([method, own]) => ({ kind: "method", id: method, name: method, own }));
  }

  function namesWith(text) {
    const named = labels.filter((label) => label.category !== "method" && nameContains(label.name, text));
    return d3
      .flatGroup(named, (label) => label.lane, (label) => label.name)
      .map(([lane, name, own]) => ({ kind: "name", id: `${lane}_${name}`, name, own }));
  }

  function factsWith(text) {
    const isOwn = ({ name }) => name === "External id" || name === "Name" || name.startsWith("Context ");
    return facts.flatMap((fact, id) => (isOwn(fact) && contains(fact.value, text) ? [{ kind: "fact", id, name: `${fact.name} ${fact.value}`, own: [] }] : []));
  }

  address.on(["search", "results"], () => {
    if (box.value !== (address.get("search") ?? "")) box.value = address.get("search") ?? "";
    const text = box.value.trim();
    section.attr("hidden", text ? null : "");
    if (!text) return;
    const results = d3.sort(
      [...methodsWith(text), ...namesWith(text), ...factsWith(text)],
      ({ own }) => -d3.sum(own, (label) => (label.lane === "stream" ? label.totalNs : 0)),
      ({ own }) => -d3.sum(own, (label) => label.totalNs),
    );
    const shown = results.slice(0, Math.max(AT_FIRST, Number(address.get("results")) || 0));
    const items = section.select("ul").text("").selectAll("li").data(shown).join("li");
    items.append("button").attr("class", "link").text(({ name }) => name).on("click", (_, { kind, id }) => instances.show(kind, id));
    items.append("span").text(({ own }) => totalsOf(own));
    items.append("span").attr("class", "place").text(({ own }) => placeOf(own));
    section.select(".hint").text(results.length === 0 ? `Nothing in the timeline has "${text}".` : "All parts of the report now show what matches.");
    section
      .select(".more")
      .attr("hidden", results.length > shown.length ? null : "")
      .text(`Show more of ${formatCount(results.length)}`)
      .on("click", () => address.set({ results: 10 * shown.length }));
  });

  function searchForTyped() {
    if (box.value === (address.get("search") ?? "")) return;
    address.set({ search: box.value || null, results: null, show: null, at: null });
    scrollTo(0, 0);
  }

  // A long report searches more slowly than one types, so letters that come within a frame are taken together.
  box.addEventListener("input", () => requestAnimationFrame(searchForTyped));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !box.value.trim()) return;
    searchForTyped();
    instances.show(null);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
}
