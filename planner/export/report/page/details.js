// The page's words. A name only ever becomes a text node, never markup.

const byId = (id) => document.getElementById(id);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function someOf(names) {
  const rest = names.length > 3 ? ` and ${names.length - 3} more` : "";
  return names.slice(0, 3).join(", ") + rest;
}

const aliasWords = {
  view: "a view of",
  inplace: "written in place over",
  slice: "a slice of",
  overlap: "written in order over",
};

function tensorLines(graph, tensor) {
  const lines = [
    tensor.name,
    `${tensor.role}, ${humanBytes(tensor.bytes)}`,
    `${tensor.bytes} bytes at offset ${tensor.offset}`,
    `live over [${tensor.lower}, ${tensor.upper})`,
  ];
  if (tensor.isRecomputed) lines.push(`made again by a rerun of ${momentName(graph, tensor.lower)}`);
  if (tensor.alias) {
    lines.push(`${aliasWords[tensor.alias]} ${graph.tensors[tensor.base].name}`);
  }
  const aliases = graph.tensors.filter((other) => graph.tensors[other.base] === tensor);
  if (aliases.length > 0) lines.push(`shared with ${someOf(aliases.map((other) => other.name))}`);
  return lines;
}

function columnLine(graph, column) {
  return `${humanBytes(graph.live[column])} live at ${momentName(graph, graph.times[column])}`;
}

function showTooltip(lines, event) {
  const tooltip = byId("tooltip");
  tooltip.replaceChildren(...lines.map((line) => element("div", line)));
  tooltip.hidden = false;
  tooltip.style.left = "0";
  const beside = (at, size, room) =>
    at + 14 + size < room ? at + 14 : Math.max(0, at - 14 - size);
  tooltip.style.top = `${beside(event.clientY, tooltip.offsetHeight, innerHeight)}px`;
  tooltip.style.left = `${beside(event.clientX, tooltip.offsetWidth, innerWidth)}px`;
}

function showLegend(tensors) {
  const used = new Set(tensors.map((tensor) => tensor.style));
  if (tensors.some((tensor) => tensor.alias === "inplace")) used.add("inplace");
  const labels = { peak: "live at the peak", inplace: "written in place" };
  const roles = ["input", "output", "state", "workspace"];
  const fills = ["intermediate", "peak", "recomputed", "slice", ...roles];
  byId("legend").replaceChildren();
  for (const style of [...fills, "view", "inplace"].filter((candidate) => used.has(candidate))) {
    const swatch = element("span", "", style);
    if (fills.includes(style)) swatch.style.background = `var(--${style})`;
    byId("legend").appendChild(element("li")).append(swatch, labels[style] ?? style);
  }
}

function neededBy(graph, resident) {
  const tensor = graph.tensors[resident.tensor];
  if (graph.steps.length === 0) return `until time ${tensor.upper}`;
  const names = resident.readers.map((position) => graph.steps[position].name);
  const readers = someOf(names);
  let keeper = null;
  if (tensor.role === "state") keeper = "the next run";
  else if (tensor.role === "workspace") keeper = momentName(graph, tensor.lower);
  else if (resident.isForCaller) keeper = "the caller";
  return [readers, keeper].filter(Boolean).join(", then ") || "no later operator";
}

function residentRow(graph, resident, onChoose) {
  const tensor = graph.tensors[resident.tensor];
  const isGiven = tensor.role === "state" || tensor.role.startsWith("input");
  const link = element("button", tensor.name);
  link.onclick = () => onChoose(tensor);
  const row = element("tr");
  row.appendChild(element("td")).append(link);
  row.append(
    element("td", humanBytes(resident.bytes), "number"),
    element("td", percent(resident.bytes, graph.live[graph.peak]), "number"),
    element("td", isGiven ? "the start" : momentName(graph, tensor.lower)),
    element("td", neededBy(graph, resident)),
  );
  return row;
}

function peakSummary(graph) {
  if (graph.residents.length === 0) return "No tensor has both a size and a lifetime.";
  const time = graph.times[graph.peak];
  const step = graph.steps[time];
  const type = step?.type ? `${step.type}, ` : "";
  const moment = step ? `operator ${step.name} (${type}position ${time})` : `time ${time}`;
  const tensors = counted(graph.residents.length, "tensor");
  return `The peak is at ${moment}, with ${humanBytes(graph.live[graph.peak])} in ${tensors}.`;
}

function showPeak(graph, onChoose, count = 12) {
  byId("peak-summary").textContent = peakSummary(graph);
  const shown = graph.residents.slice(0, count);
  byId("residents").replaceChildren(...shown.map((one) => residentRow(graph, one, onChoose)));
  byId("more").hidden = count >= graph.residents.length;
  byId("more").onclick = () => showPeak(graph, onChoose, count * 4);
}

