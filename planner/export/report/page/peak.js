// The tables of what is live at the peak.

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
    element("td", `${tensor.shape} ${tensor.dtype}`.trim(), "shape"),
    element("td", isGiven ? "the start" : momentName(graph, tensor.lower)),
    element("td", neededBy(graph, resident)),
  );
  return row;
}

function groupRow(graph, group, onChoose, withShape) {
  const link = element("button", group.label + (group.module && ` in ${group.module}`));
  link.onclick = () => onChoose(group.members.map((i) => graph.tensors[graph.residents[i].tensor]));
  const row = element("tr");
  row.appendChild(element("td")).append(link);
  row.append(
    element("td", humanBytes(group.bytes), "number"),
    element("td", percent(group.bytes, graph.live[graph.peak]), "number"),
    element("td", group.members.length, "number"),
  );
  if (withShape) row.append(element("td", group.shape, "shape"), element("td", group.dtypes));
  return row;
}

/** A table in which no row gathers anything would only repeat the list of tensors. */
function showGroups(graph, onChoose) {
  const mostRows = 12;
  for (const [id, groups] of [["by-producer", graph.byProducer], ["by-module", graph.byModule]]) {
    const withShape = id === "by-producer";
    const rows = groups.slice(0, mostRows).map((each) => groupRow(graph, each, onChoose, withShape));
    byId(id).tBodies[0].replaceChildren(...rows);
    byId(id).hidden = groups.every((group) => group.members.length === 1);
    const rest = groups.length - rows.length;
    byId(id).caption.textContent = rest > 0 ? `${counted(rest, "smaller group")} left out` : "";
  }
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
  byId("shape-title").textContent = graph.tensors.some((tensor) => tensor.shape) ? "Shape" : "";
  byId("more").hidden = count >= graph.residents.length;
  byId("more").onclick = () => showPeak(graph, onChoose, count * 4);
}

