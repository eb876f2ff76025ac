// Joins the controls to the panels.

const plans = readPlans();
let panels = [];
let viewport = null;
let nextMatch = 0;
let isDrawPending = false;

function drawNow() {
  isDrawPending = false;
  for (const panel of panels) panel.draw();
}

function drawSoon() {
  if (!isDrawPending) requestAnimationFrame(drawNow);
  isDrawPending = true;
}

function search() {
  for (const panel of panels) panel.search(byId("search").value);
  const matches = panels[0].matches;
  byId("matches").textContent = matches ? counted(matches.length, "match", "matches") : "";
  nextMatch = 0;
  drawSoon();
}

function goToNextMatch() {
  const matches = panels[0].matches;
  if (!matches?.length) return;
  viewport.frame(matches[nextMatch++ % matches.length]);
  drawSoon();
}

function goToTensor(tensor) {
  byId("search").value = tensor.name;
  search();
  viewport.frame(tensor);
  byId("panels").scrollIntoView({ block: "nearest" });
}

function summaryOf(graph) {
  const tensors = counted(graph.tensors.length, "tensor");
  const operators = counted(graph.steps.length, graph.recomputed.length > 0 ? "step" : "operator");
  const size = graph.steps.length > 0 ? `${operators}, ${tensors}` : tensors;
  if (plans.length > 1) return `${size}. The maps share one scale. The lower bound is dashed.`;
  const strategy = plans[0].label && `, by ${plans[0].label}`;
  return `${size}. The arena is ${arenaText(plans[0])}${strategy}.`;
}

function showBucket(bucket) {
  const shown = plans.filter((plan) => bucket < plan.graphs.length);
  const graphs = shown.map((plan) => plan.graphs[bucket]);
  viewport = new Viewport(
    Math.max(...graphs.map((graph) => graph.live.length)),
    Math.max(1, ...plans.map((plan) => Number(plan.arena))),
  );
  // An allocator's reserve can dwarf a small model, so the page opens on the smaller arenas.
  const smallest = Math.min(...plans.map((plan) => Number(plan.arena)));
  if (viewport.offset.limit > 8 * smallest && smallest > 0) viewport.offset.show(0, 3 * smallest);
  const isAlone = plans.length === 1;
  panels = shown.map((plan, i) => new Panel(plan, graphs[i], viewport, isAlone, drawSoon));
  byId("panels").replaceChildren(...panels.map((panel) => panel.figure));
  byId("panels").className = isAlone ? "" : "several";

  document.title = `${graphs[0].title} - memplan`;
  byId("title").textContent = graphs[0].title;
  byId("summary").textContent = summaryOf(graphs[0]);
  showLegend(graphs[0]);
  if (isAlone) showTradeoff(plans[0]);
  showPeak(graphs[0], goToTensor);
  drawNow();
  for (const panel of panels) panel.listen();
  if (byId("search").value !== "") search();
}

function zoom(factor) {
  viewport.zoom(factor);
  drawSoon();
}

function setDark(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  if (panels.length > 0) drawSoon();
}

function start() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  prefersDark.onchange = () => setDark(prefersDark.matches);
  setDark(prefersDark.matches);
  byId("theme").onclick = () => setDark(!document.documentElement.classList.contains("dark"));

  byId("zoom-in").onclick = () => zoom(2);
  byId("zoom-out").onclick = () => zoom(0.5);
  byId("reset").onclick = () => zoom(2 ** -64);
  byId("search").oninput = search;
  byId("search").onkeydown = (event) => {
    if (event.key === "Enter") goToNextMatch();
  };
  window.onresize = drawSoon;

  const bucket = byId("bucket");
  for (const graph of plans[0].graphs) bucket.add(new Option(graph.title));
  bucket.hidden = bucket.length < 2;
  bucket.selectedIndex = plans[0].hungriest;
  bucket.onchange = () => showBucket(bucket.selectedIndex);
  showBucket(bucket.selectedIndex);
}

start();
