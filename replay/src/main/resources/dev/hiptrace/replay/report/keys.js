// The timeline's keyboard.
{
  const middle = () => (viewport.get().from + viewport.get().to) / 2;

  /** The selection, if it is among the rows that are shown. */
  const current = () => (canvas.rows().includes(selection.get()?.row) ? selection.get() : null);

  function moveAlong(by) {
    const slice = current();
    if (!slice) return moveAcross(1);
    const { slices } = slice.row;
    selection.follow(slices[slices.indexOf(slice) + by] ?? slice);
  }

  function moveAcross(by) {
    const slice = current();
    const rows = canvas.rows();
    const row = rows[slice ? rows.indexOf(slice.row) + by : 0];
    // Rows that have nothing here must not carry the view off, so it stays where it is.
    const { from, to } = viewport.get();
    const ns = slice && slice.begin >= from && slice.begin <= to ? slice.begin : middle();
    if (row) selection.set(nearestSlice(row, ns));
  }

  function followArrow() {
    const link = current() && linksOf(current())[0];
    if (link) selection.follow(link.to);
  }

  const zoomIn = () => viewport.zoomBy(2, current()?.begin);
  const zoomOut = () => viewport.zoomBy(1 / 2, current()?.begin);
  const actions = {
    arrowleft: () => moveAlong(-1),
    arrowright: () => moveAlong(1),
    arrowup: () => moveAcross(-1),
    arrowdown: () => moveAcross(1),
    w: zoomIn,
    "+": zoomIn,
    s: zoomOut,
    "-": zoomOut,
    a: () => viewport.panBy(-1 / 4),
    d: () => viewport.panBy(1 / 4),
    0: () => viewport.showAll(),
    enter: () => current() && selection.reveal(current()),
    l: followArrow,
    n: instances.next,
    p: instances.previous,
    escape: () => (selection.get() ? selection.set(null) : instances.clear()),
  };

  canvas.element.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    hideTooltip();
    action();
  });
}
