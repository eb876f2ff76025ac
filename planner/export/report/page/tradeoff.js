// What recomputation costs: this plan, beside the bound on the cost of every other arena.

function shape(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return Object.assign(node, { textContent: text });
}

/** From 0, in steps of a power of the base, or of half of one. */
function ticksUpTo(most, base) {
  const power = base ** Math.ceil(Math.log(most / 8) / Math.log(base));
  const step = most / power < 4 ? power / 2 : power;
  return Array.from({ length: Math.ceil(most / step) }, (_, index) => index * step);
}

function tradeoffSummary({ arena, costs }) {
  return (
    `This plan takes ${humanBytes(arena)} for ${costs.extra.toFixed(2)}% more work. With no rerun ` +
    `the graph needs at least ${humanBytes(costs.without)}. It is proved that no plan lies in the shaded area.`
  );
}

function showTradeoff(plan) {
  const costs = plan.costs;
  byId("tradeoff").hidden = !costs?.curve.length;
  if (byId("tradeoff").hidden) return;
  byId("tradeoff-summary").textContent = tradeoffSummary(plan);

  const mostBytes = 1.1 * Math.max(1, costs.without, Number(plan.arena));
  const mostCost = 1.25 * Math.max(0.8, costs.extra, costs.curve[0][1]);
  const [left, right, top, bottom] = [60, 710, 10, 240];
  const x = (bytes) => left + (right - left) * Math.min(1, bytes / mostBytes);
  const y = (cost) => bottom - ((bottom - top) * cost) / mostCost;

  const corners = costs.curve.map(([bytes, cost]) => `L${x(bytes)} ${y(cost)}`).join("");
  const outline = `M${left} ${bottom}V${top}H${x(costs.curve[0][0])}${corners}V${bottom}Z`;
  const shapes = [shape("path", { d: outline, class: "ruled-out" })];
  for (const cost of ticksUpTo(mostCost, 10)) {
    shapes.push(
      shape("path", { d: `M${left} ${y(cost)}H${right}`, class: "grid" }),
      shape("text", { x: left - 8, y: y(cost) + 4, "text-anchor": "end" }, `${cost}%`),
    );
  }
  for (const bytes of ticksUpTo(0.95 * mostBytes, 2)) {
    const place = { x: x(bytes), y: bottom + 20, "text-anchor": "middle" };
    shapes.push(shape("text", place, humanBytes(bytes).replace(".00", "")));
  }
  const mark = (bytes, cost, label) => [
    shape("circle", { cx: x(bytes), cy: y(cost), r: 4 }),
    shape("text", { x: x(bytes), y: y(cost) - 10, class: "label" }, label),
  ];
  shapes.push(...mark(Number(plan.arena), costs.extra, "this plan"));
  if (costs.extra > 0) shapes.push(...mark(costs.without, 0, "no rerun"));
  byId("tradeoff").querySelector("svg").replaceChildren(...shapes);
}
