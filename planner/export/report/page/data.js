// Reads the plans that html.cpp wrote, and puts their numbers into words.

function readTensor([name, bytes, offset, lower, upper, left, right, role, alias, base], roles) {
  // The strings are exact, and are what is shown. The numbers are for drawing.
  const bottom = Number(offset);
  const top = bottom + Number(bytes);
  const box = { left, right, bottom, top };
  return { name, bytes, offset, lower, upper, ...box, role: roles[role], alias, base, style: "" };
}

function styleOf(tensor, isAtPeak) {
  if (tensor.alias === "view") return "view";
  if (tensor.role === "input-output") return "output";
  if (tensor.role === "intermediate" && tensor.isSlice) return "slice";
  if (tensor.role === "intermediate" && tensor.isRecomputed) return "recomputed";
  return tensor.role === "intermediate" && isAtPeak ? "peak" : tensor.role;
}

function readGraph(graph, roles) {
  const tensors = graph.tensors.map((row) => readTensor(row, roles));
  const atPeak = new Set(graph.residents.map((resident) => resident.tensor));
  for (const index of graph.recomputed) tensors[index].isRecomputed = true;
  for (const index of graph.slices) tensors[index].isSlice = true;
  for (const [index, pieces] of graph.shapes) tensors[index].pieces = pieces;
  tensors.forEach((tensor, index) => {
    tensor.style = styleOf(tensor, atPeak.has(index));
    [tensor.shape, tensor.dtype, tensor.module] = graph.facts[index] ?? ["", "", ""];
  });
  const streams = [...new Set(graph.steps.map((step) => step.stream))].sort((a, b) => a - b);
  const firstStep = graph.times.indexOf("0");
  return {
    ...graph,
    tensors,
    streams,
    columnOf: (position) => firstStep + position,
    drawn: inDrawingOrder(tensors),
    heights: graph.live.map(Number),
  };
}

/** A part goes on top of its whole. */
function inDrawingOrder(tensors) {
  const parts = tensors.filter((tensor) => tensor.isSlice);
  parts.sort((a, b) => b.top - b.bottom - (a.top - a.bottom));
  return [...tensors.filter((tensor) => !tensor.isSlice), ...parts];
}

/** The rectangles that a tensor takes. Only gaps and overlaps make several. */
function piecesOf(tensor) {
  return tensor.pieces ?? [tensor];
}

/** Each plan is a list with one arena, or with one for each of its memories. */
function readPlans(data) {
  const plans = [];
  for (const arena of data.plans) {
    arena.graphs = arena.graphs.map((graph) => readGraph(graph, data.roles));
    if (!arena.memory || arena.memory.isFirst) plans.push([]);
    plans.at(-1).push(arena);
  }
  return plans;
}

// Rounds as the command line does.
const twoPlaces = new Intl.NumberFormat("en", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
  roundingMode: "halfEven",
  useGrouping: false,
});

function humanBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  let value = Number(bytes);
  let unit = 0;
  for (; value >= 1024; unit++) value /= 1024;
  return `${unit === 0 ? value : twoPlaces.format(value)} ${units[unit]}`;
}

function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

function percent(part, whole) {
  const value = (100 * Number(part)) / Number(whole);
  return value < 0.01 ? "under 0.01%" : `${value.toFixed(2)}%`;
}

function momentName(graph, time) {
  return graph.steps[time]?.name ?? `time ${time}`;
}

function arenaText(plan) {
  if (plan.memory) return plan.memory.usage;
  const gap = BigInt(plan.arena) - BigInt(plan.bound);
  const arena = humanBytes(plan.arena);
  if (plan.costs) return `${arena}, for ${plan.costs.extra.toFixed(2)}% extra cost${plan.caveat}`;
  if (gap === 0n) return `${arena}, optimal${plan.caveat}`;
  const excess = plan.bound === "0" ? "" : `, ${percent(gap, plan.bound)} above the bound`;
  return `${arena}${excess}${plan.caveat}`;
}

