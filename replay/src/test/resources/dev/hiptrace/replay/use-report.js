// Uses a drawn report as a person would, and leaves what it saw in the page.
{
  const texts = (selector, within = document) => [...within.querySelectorAll(selector)].map((e) => e.textContent);
  const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const boxes = () => [...document.querySelectorAll("#flame g")];
  const canvas = document.querySelector("canvas");
  const hover = (element, x, y) => {
    const { left, top } = element.getBoundingClientRect();
    element.dispatchEvent(new PointerEvent("pointermove", { clientX: left + x, clientY: top + y }));
    return document.querySelector("#tooltip:not([hidden])")?.textContent;
  };
  const seen = {
    state: document.body.dataset.state,
    caveats: texts("#caveats li"),
    findings: texts("article h3"),
    flame: boxes().map((box) => hover(box, 1, 1)),
    memoryAreas: document.querySelectorAll("#memory path[d][fill-opacity]").length,
    timeline: [],
  };
  for (let y = 10; y < canvas.clientHeight; y += 9) seen.timeline.push(hover(canvas, 5, y), hover(canvas, 700, y));

  click(boxes().at(-1));
  seen.zoomedBoxes = boxes().length;

  const before = [canvas.toDataURL(), texts("#timeline .tick").join()];
  click(document.getElementById("zoom-in"));
  dispatchEvent(new Event("resize"));
  seen.zoomed = canvas.toDataURL() !== before[0] && texts("#timeline .tick").join() !== before[1];

  const kernels = [...document.querySelectorAll("section")].find((s) => texts("h2", s)[0] === "Kernels");
  const total = [...kernels.querySelectorAll("th")].find((th) => th.textContent === "total");
  seen.kernels = texts("td:first-child", kernels);
  click(total);
  click(total);
  seen.kernelsAscending = texts("td:first-child", kernels);

  seen.images = document.images.length;
  seen.title = document.title;
  seen.requests = performance.getEntriesByType("resource").length;
  document.documentElement.replaceChildren(`SEEN ${encodeURIComponent(JSON.stringify(seen))} END`);
}
