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
  if (tensor.shape) lines.push(`${tensor.shape} ${tensor.dtype}`.trim());
  if (tensor.module) lines.push(`in ${tensor.module}`);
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

function showAdvice(advice) {
  byId("advice").hidden = !advice;
  if (!advice) return;
  for (const [options, arena, saving, duties] of advice.rows) {
    const flags = element("td", "", "flags");
    // A line may break between two words, but not at a hyphen.
    flags.append(...options.split(" ").flatMap((word) => [element("span", word), " "]));
    const figures = [arena, saving].map((text) => element("td", text, "number"));
    byId("levers").appendChild(element("tr")).append(flags, ...figures, element("td", duties));
  }
  byId("verdict").textContent = advice.verdict.join(" ");
}
