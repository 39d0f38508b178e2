// The flame graphs. The address says which is shown, and which of its boxes fills the width.
{
  const ROW = 20;
  const LETTER_WIDTH = 7;
  const KINDS = {
    gpu: {
      title: "GPU time", format: formatTime, none: "No work began on a GPU.",
      hint: "Width is the GPU time that a line caused.",
      targets: [{ lanes: ["stream"] }],
    },
    idle: {
      title: "Idle time", format: formatTime, none: "No idle gap is known after a GPU's first kernel.",
      hint: "Width is the time for which a GPU waited while the host was there.",
      doubts: [
        report.flameGraph.idle.some((box) => box.leaf && box.name === "host code") &&
          'No sample shows what "host code" did: it stands under the line that launched the next work.',
        GAPS_LEFT_OUT,
        report.cutInTime && "A gap that reaches past --from or --to counts in full.",
      ].filter(Boolean),
      // A gap has the stack at which most of it went, so a lesser stack leads to its samples or calls.
      targets: ["idle", "samples", "calls"].map((lane) => ({ lanes: [lane] })),
    },
    memory: {
      title: "Memory", format: formatBytes, none: "The trace shows no device memory held.",
      hint: "Width is the device memory that a line held at its process's peak.",
      doubts: report.flameGraph.memoryDoubts,
      targets: [{ lanes: ["calls"], categories: ["memory"] }],
    },
  };
  const section = d3.select("#flame");
  const area = section.select(".boxes");

  for (const [id, kind] of Object.entries(KINDS)) {
    const root = d3
      .stratify()
      .id((_, index) => String(index))
      .parentId((box) => (box.parent < 0 ? null : String(box.parent)))(report.flameGraph[id]);
    // A box's own amount is the truth: its lightest children may have been left out.
    root.each((node) => (node.value = node.data.amount));
    Object.assign(kind, { id, root: d3.partition()(root), nodes: d3.index(root, (node) => node.id) });
  }

  const kindNamed = (id) => Object.values(KINDS).find((kind) => kind.id === id);
  const shownKind = () => kindNamed(address.get("flame")) ?? KINDS.gpu;
  const chosenNode = () => shownKind().nodes.get(address.get("box")) ?? shownKind().root;
  const amountOf = ({ format, root }, node) =>
    format(node.value) + (node === root ? "" : `, ${formatShare(node.value / root.value)} of ${root.data.name}`);

  function targetOf(kind, node) {
    const path = node.ancestors().reverse().slice(1).map((one) => one.data.name);
    const name = node.data.leaf && path.pop();
    const ofLeaf = node.data.leaf && { depth: path.length, ...(kind !== KINDS.memory && { activity: name }) };
    return bestOf([ofLeaf, null].flatMap((parts) => kind.targets.map((target) => ({ ...target, path, ...parts }))));
  }

  instances.define("box", (id) => {
    const kind = kindNamed(id.split("_")[0]);
    const node = kind?.nodes.get(id.split("_")[1]);
    return node && { title: node.data.name, target: targetOf(kind, node) };
  });

  const shadeOf = (name) => ([...name].reduce((hash, c) => (hash * 31 + c.codePointAt(0)) % 997, 7) % 100) / 100;

  function colourOf({ data: box, depth }) {
    if (depth === 0) return "#d5dbe3";
    if (box.leaf) return d3.interpolateRgb("#7fb5f0", "#8fd6d0")(shadeOf(box.name));
    return d3.interpolateRgb("#f7b27a", "#fbdc94")(shadeOf(box.name.replace(/\.[^.]*$/, "")));
  }

  function captionOfBox({ name, leaf }, width) {
    if (width < 4 * LETTER_WIDTH) return "";
    return leaf || name.length * LETTER_WIDTH + 8 <= width ? name : withoutPackage(name);
  }

  function choose(node) {
    address.set({ box: node.parent ? node.id : null });
    focusOn(node);
  }

  const focusOn = (node) => area.selectAll("button").filter((one) => one === node).node()?.focus();

  function onKey(event, node) {
    const drawn = area.selectAll("button").data();
    const level = d3.sort(drawn.filter((one) => one.depth === node.depth), (one) => one.x0);
    const actions = {
      ArrowUp: () => focusOn(node.parent),
      ArrowDown: () => focusOn(drawn.find((one) => one.parent === node)),
      ArrowLeft: () => focusOn(level[level.indexOf(node) - 1]),
      ArrowRight: () => focusOn(level[level.indexOf(node) + 1]),
      t: () => instances.show("box", `${shownKind().id}_${node.id}`),
    };
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  function describeBox(node) {
    const kind = shownKind();
    const place = placeOf(labelsOf(targetOf(kind, node)));
    section.select(".chosen span").text([node.data.name, amountOf(kind, node), place].filter(Boolean).join(" \u00b7 "));
    section.select(".chosen button").on("click", () => instances.show("box", `${kind.id}_${node.id}`));
  }

  function drawBoxes(kind, chosen) {
    const x = d3.scaleLinear([chosen.x0, chosen.x1], [0, area.node().clientWidth]).clamp(true);
    const widthOf = (node) => x(node.x1) - x(node.x0);
    const text = address.get("search")?.trim();
    const isFound = (node) => Boolean(text) && node.depth > 0 && nameContains(node.data.name, text);
    // What the search found is drawn however thin it is.
    const isInside = (node) => node.x1 > chosen.x0 && node.x0 < chosen.x1;
    const shown = kind.root.value > 0 ? kind.root.descendants().filter((node) => widthOf(node) >= 1 || (isFound(node) && isInside(node))) : [];
    area
      .style("height", `${((d3.max(shown, (node) => node.depth) ?? -1) + 1) * ROW}px`)
      .selectAll("button")
      .data(shown, (node) => `${kind.id}_${node.id}`)
      .join("button")
      .attr("tabindex", (node) => (node === chosen ? 0 : -1))
      .attr("aria-label", (node) => `${node.data.name}, ${amountOf(kind, node)}`)
      .classed("found", isFound)
      .classed("faint", (node) => (text ? !isFound(node) : node.depth < chosen.depth))
      .style("left", (node) => `${x(node.x0)}px`)
      .style("top", (node) => `${node.depth * ROW}px`)
      .style("width", (node) => `${Math.max(1, widthOf(node) - 1)}px`)
      .style("background", colourOf)
      .text((node) => captionOfBox(node.data, widthOf(node)))
      .on("click", (_, node) => choose(node === chosen ? kind.root : node))
      .on("focus", (_, node) => describeBox(node))
      .on("keydown", onKey)
      .on("pointermove", (event, node) => showTooltip(event, [node.data.name, amountOf(kind, node), fullNames.get(node.data.name)]))
      .on("pointerleave", hideTooltip);
  }

  function draw() {
    const kind = shownKind();
    const isEmpty = kind.root.value === 0;
    section
      .select(".kinds")
      .selectAll("button")
      .data(Object.values(KINDS))
      .join("button")
      .attr("aria-pressed", (one) => one === kind)
      .text((one) => one.title)
      .on("click", (_, one) => address.set({ flame: one.id, box: null }));
    section.select(".hint").text(isEmpty ? kind.none : `${kind.hint} Click a box to zoom in or out.`);
    section.select(".doubts").text(isEmpty ? "" : (kind.doubts?.join(" ") ?? ""));
    section.select(".chosen").attr("hidden", isEmpty ? "" : null);
    describeBox(chosenNode());
    drawBoxes(kind, chosenNode());
  }

  address.on(["flame", "box", "search"], draw);
  addEventListener("resize", draw);
}
