// Joins the controls to the panels.

const data = JSON.parse(document.getElementById("data").textContent);
const plans = readPlans(data);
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

/** Those of the first plan, in all of its memories. */
function findMatches() {
  const first = panels.slice(0, plans[0].length);
  return first.flatMap((panel) => (panel.matches ?? []).map((tensor) => ({ panel, tensor })));
}

function search() {
  const query = byId("search").value;
  for (const panel of panels) panel.search(query);
  byId("matches").textContent = query && counted(findMatches().length, "match", "matches");
  nextMatch = 0;
  drawSoon();
}

function goToNextMatch() {
  const matches = findMatches();
  if (matches.length === 0) return;
  const { panel, tensor } = matches[nextMatch++ % matches.length];
  panel.frame(tensor);
  drawSoon();
}

function goToTensor(tensor) {
  byId("search").value = tensor.name;
  search();
  panels[0].frame(tensor);
  byId("panels").scrollIntoView({ block: "nearest" });
}

function highlight(tensors) {
  byId("search").value = "";
  search();
  panels[0].matches = tensors;
  byId("matches").textContent = counted(tensors.length, "match", "matches");
  byId("panels").scrollIntoView({ block: "nearest" });
}

function summaryOf(graph) {
  const [first] = plans[0];
  const tensors = counted(graph.tensors.length, "tensor");
  const operators = counted(graph.steps.length, graph.recomputed.length > 0 ? "step" : "operator");
  const size = graph.steps.length > 0 ? `${operators}, ${tensors}` : tensors;
  const strategy = first.label && `, by ${first.label}`;
  if (first.memory) return `${size}. There is ${first.memory.traffic}${first.caveat}${strategy}.`;
  if (plans.length > 1) return `${size}. The maps share one scale. The lower bound is dashed.`;
  return `${size}. The arena is ${arenaText(first)}${strategy}.`;
}

function showBucket(bucket) {
  const shown = plans.flat().filter((arena) => bucket < arena.graphs.length);
  const graphs = shown.map((arena) => arena.graphs[bucket]);
  viewport = new Viewport(Math.max(...graphs.map((graph) => graph.live.length)), plans.flat());
  const { memory } = shown[0];
  const isAlone = plans.length === 1 && !memory;
  panels = shown.map((arena, i) => new Panel(arena, graphs[i], viewport, isAlone, drawSoon));
  byId("panels").replaceChildren(...panels.map((panel) => panel.figure));
  byId("panels").classList.toggle("several", !isAlone);
  byId("panels").classList.toggle("stacked", Boolean(memory));

  document.title = `${graphs[0].title} - memplan`;
  byId("title").textContent = graphs[0].title;
  byId("summary").textContent = summaryOf(graphs[0]);
  showLegend(graphs.slice(0, plans[0].length).flatMap((graph) => graph.tensors));
  if (isAlone) showTradeoff(shown[0]);
  byId("peak-title").textContent = memory ? `The peak in ${memory.name}` : "The peak";
  showGroups(graphs[0], highlight);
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

  const [first] = plans[0];
  const bucket = byId("bucket");
  for (const graph of first.graphs) bucket.add(new Option(graph.title));
  bucket.hidden = bucket.length < 2;
  bucket.selectedIndex = first.hungriest;
  bucket.onchange = () => showBucket(bucket.selectedIndex);
  showBucket(bucket.selectedIndex);
  showAdvice(data.advice);
}

start();
