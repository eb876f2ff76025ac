// One arena's figure, and what the pointer does in it.

class Panel {
  constructor(plan, graph, viewport, isAlone, onMove) {
    Object.assign(this, { plan, graph, isAlone, onMove, matches: null, grip: null });
    this.time = viewport.time;
    this.offset = viewport.offsetOf(plan);
    this.canvas = element("canvas");
    this.canvas.setAttribute("role", "img");
    const name = [plan.label, plan.memory?.name].filter(Boolean).join(", ");
    this.canvas.setAttribute("aria-label", `Map of ${name}: time against offset`);
    this.outline = Object.assign(element("div", "", "outline"), { hidden: true });
    this.figure = element("figure");
    if (!isAlone) {
      const caption = this.figure.appendChild(element("figcaption"));
      caption.append(element("strong", plan.label), " ", element("span", arenaText(plan), "muted"));
    }
    this.figure.append(this.canvas, this.outline);
  }

  listen() {
    const canvas = this.canvas;
    canvas.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.grip = event;
    };
    canvas.onlostpointercapture = () => (this.grip = null);
    canvas.onpointermove = (event) => (this.grip ? this.drag(event) : this.hover(event));
    canvas.onpointerleave = () => this.unhover();
  }

  search(query) {
    const isMatch = (tensor) => tensor.name.toLowerCase().includes(query.toLowerCase());
    const isHere = (tensor) => !this.plan.memory || tensor.bytes !== "0";
    this.matches = query === "" ? null : this.graph.tensors.filter(isMatch).filter(isHere);
  }

  frame(tensor) {
    this.time.frame(tensor.left, tensor.right);
    this.offset.frame(tensor.bottom, tensor.top);
  }

  draw() {
    const { plan, graph, time, offset } = this;
    const sides = { left: 92, right: this.canvas.clientWidth - 8 };
    const bottom = this.canvas.clientHeight - 42;
    const lanes = this.isAlone ? lanesHeightOf(graph) : 0;
    const curveBottom = lanes > 0 ? bottom - lanes - 12 : bottom;
    const mapBottom = this.isAlone ? curveBottom - 130 : bottom;
    this.map = new Plot({ ...sides, top: 22, bottom: mapBottom }, time, offset);

    const painter = new Painter(this.canvas);
    painter.map(this.map, plan, graph, this.matches);
    if (this.isAlone) {
      const frame = { ...sides, top: mapBottom + 28, bottom: curveBottom };
      painter.curve(new Plot(frame, time, new Interval(offset.limit)), plan, graph);
    } else if (!plan.memory) {
      painter.rule(this.map, Number(plan.bound), "ink", [5, 3]);
    }
    if (lanes > 0) drawStreams(painter, { ...sides, top: bottom - lanes, bottom }, time, graph);
    painter.peak(this.map, curveBottom, graph);
    painter.timeAxis(new Plot({ ...sides, top: 0, bottom }, time, offset), graph);
    this.unhover();
  }

  /** Where the pointer is, as fractions of the map from its lower left corner. */
  locate(event) {
    const { left, bottom, width, height } = this.map;
    return { across: (event.offsetX - left) / width, up: (bottom - event.offsetY) / height };
  }

  zoom(event) {
    event.preventDefault();
    const { across, up } = this.locate(event);
    const pixels = (event.deltaY || event.deltaX) * (event.deltaMode === 0 ? 1 : 30);
    const factor = Math.exp(-pixels / 400);
    this.time.zoom(factor, across);
    if (!event.shiftKey && up >= 0) this.offset.zoom(factor, up);
    this.onMove();
  }

  drag(event) {
    this.time.move((this.grip.clientX - event.clientX) / this.map.width);
    this.offset.move((event.clientY - this.grip.clientY) / this.map.height);
    this.grip = event;
    this.onMove();
  }

  hover(event) {
    this.unhover();
    const { across, up } = this.locate(event);
    const time = this.time.valueAt(across);
    if (across < 0 || across >= 1 || time >= this.graph.live.length) return;
    const offset = up >= 0 && up <= 1 ? this.offset.valueAt(up) : -1;
    const isHit = ({ left, right, bottom, top }) =>
      left <= time && time < right && bottom <= offset && offset < top;
    const hits = this.graph.drawn.filter((tensor) => piecesOf(tensor).some(isHit));
    // A view lies on top of the tensor that owns its bytes.
    const tensor = hits.findLast((hit) => hit.alias === "view") ?? hits.at(-1);
    const lines = tensor ? tensorLines(this.graph, tensor) : [];
    const column = Math.floor(time);
    lines.push(columnLine(this.graph, column), ...streamLines(this.graph, this.graph.times[column]));
    showTooltip(lines, event);
    const box = tensor && this.map.boxOf(tensor);
    if (box) this.showOutline(box);
  }

  showOutline({ x, y, width, height }) {
    const pixels = { left: x, top: y + this.canvas.offsetTop, width, height };
    for (const [side, value] of Object.entries(pixels)) this.outline.style[side] = `${value}px`;
    this.outline.hidden = false;
  }

  unhover() {
    this.outline.hidden = true;
    byId("tooltip").hidden = true;
  }
}

