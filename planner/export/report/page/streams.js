// A lane for each stream, with its steps and an arrow for each wait.

const laneHeight = 16;
const mostLanesHeight = 160;

/** The pixels that a graph's lanes need. One stream needs none. */
function lanesHeightOf(graph) {
  return graph.streams.length > 1 ? Math.min(graph.streams.length * laneHeight, mostLanesHeight) : 0;
}

function drawStreams(painter, frame, time, graph) {
  const plot = new Plot(frame, time, new Interval(graph.streams.length));
  const laneOf = (step) => graph.streams.length - 1 - graph.streams.indexOf(step.stream);
  const boxes = graph.steps.map((step, position) => {
    const [left, bottom] = [graph.columnOf(position), laneOf(step)];
    return { name: step.name, left, right: left + 1, bottom: bottom + 0.1, top: bottom + 0.9 };
  });
  painter.boxes(plot, boxes, () => "step", 0.5);
  painter.marks(plot, boxes);

  const labelEvery = Math.ceil((graph.streams.length * 12) / plot.height);
  graph.streams.forEach((stream, index) => {
    const y = plot.y(laneOf({ stream }) + 0.5);
    if (index % labelEvery === 0) painter.text(`stream ${stream}`, plot.left - 8, y, "right");
  });

  // Where steps are thinner than this, the arrows would hide them.
  if (plot.x(1) - plot.x(0) < 4) return;
  graph.steps.forEach((step, position) => {
    for (const awaited of step.waits) drawWait(painter, plot, boxes[awaited], boxes[position]);
  });
}

function drawWait(painter, plot, from, to) {
  const [startX, endX] = [plot.x(from.right), plot.x(to.left)];
  if (endX < plot.left || endX > plot.right) return;
  const [startY, endY] = [from, to].map((box) => plot.y((box.bottom + box.top) / 2));
  const line = `M${Math.max(startX - 3, plot.left)} ${startY}H${endX - 3}V${endY}`;
  painter.stroke(new Path2D(line), "moment");
  painter.fill(new Path2D(`M${endX - 3} ${endY - 4}l6 4l-6 4z`), "moment");
}

/** For the tooltip. */
function streamLines(graph, position) {
  const step = graph.steps[position];
  if (!step || graph.streams.length < 2) return [];
  const awaited = someOf(step.waits.map((wait) => graph.steps[wait].name));
  return [`on stream ${step.stream}` + (awaited && `, after waiting for ${awaited}`)];
}
