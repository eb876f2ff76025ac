// Paints one graph on a canvas: its map, and below that its live bytes.

/** A rectangle of the canvas, with time across it and bytes up it. */
class Plot {
  constructor(frame, time, bytes) {
    Object.assign(this, frame, { time, bytes });
    this.width = this.right - this.left;
    this.height = this.bottom - this.top;
  }

  x(column) {
    return this.left + this.width * this.time.fractionOf(column);
  }

  y(bytes) {
    return this.bottom - this.height * this.bytes.fractionOf(bytes);
  }

  /** The pixels of a tensor's part that is in sight, or null. */
  boxOf(tensor) {
    const x = Math.max(this.x(tensor.left), this.left);
    const y = Math.max(this.y(tensor.top), this.top);
    const width = Math.min(this.x(tensor.right), this.right) - x;
    const height = Math.min(this.y(tensor.bottom), this.bottom) - y;
    return width > 0 && height > 0 ? { x, y, width, height } : null;
  }
}

class Painter {
  constructor(canvas) {
    const ratio = window.devicePixelRatio;
    canvas.width = canvas.clientWidth * ratio;
    canvas.height = canvas.clientHeight * ratio;
    this.pen = canvas.getContext("2d");
    this.pen.scale(ratio, ratio);
    this.pen.font = "12px Helvetica, Arial, sans-serif";
    this.pen.textBaseline = "middle";
    this.theme = getComputedStyle(canvas);
    this.colours = {};
  }

  colour(name) {
    return (this.colours[name] ??= this.theme.getPropertyValue(`--${name}`));
  }

  text(words, x, y, align, colour = "muted") {
    this.pen.fillStyle = this.colour(colour);
    this.pen.textAlign = align;
    this.pen.fillText(words, x, y);
  }

  stroke(path, colour, dashes = []) {
    this.pen.strokeStyle = this.colour(colour);
    this.pen.setLineDash(dashes);
    this.pen.stroke(path);
  }

  fill(path, colour) {
    this.pen.fillStyle = this.colour(colour);
    this.pen.fill(path);
  }

  rule(plot, bytes, colour, dashes) {
    if (bytes < plot.bytes.start || bytes > plot.bytes.end) return;
    const y = Math.round(plot.y(bytes)) - 0.5;
    this.stroke(new Path2D(`M${plot.left} ${y}H${plot.right}`), colour, dashes);
  }

  byteAxis(plot, name) {
    const { start, end, length } = plot.bytes;
    const mostTicks = Math.max(4, plot.height / 40);
    const step = 2 ** Math.max(0, Math.ceil(Math.log2(length / mostTicks)));
    for (let tick = Math.ceil(start / step) * step; tick <= end; tick += step) {
      this.rule(plot, tick, "grid");
      this.text(humanBytes(tick).replace(".00", ""), plot.left - 8, plot.y(tick), "right");
    }
    this.pen.save();
    this.pen.rotate(-Math.PI / 2);
    this.text(name, -(plot.top + plot.bottom) / 2, 7, "center");
    this.pen.restore();
  }

  timeAxis(plot, graph) {
    const room = 50 + this.pen.measureText(graph.times.at(-1)).width;
    const least = Math.max(1, (plot.time.length * room) / plot.width);
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * [1, 2, 5, 10].find((factor) => decade * factor >= least);
    const end = Math.min(plot.time.end - 0.5, graph.live.length - 1);
    for (let tick = Math.ceil((plot.time.start - 0.5) / step) * step; tick <= end; tick += step) {
      const time = graph.times[tick];
      const named = `${time} ${graph.steps[time]?.name ?? ""}`;
      const fits = step === 1 && this.pen.measureText(named).width < plot.x(1) - plot.x(0) - 8;
      this.text(fits ? named : time, plot.x(tick + 0.5), plot.bottom + 13, "center");
    }
    const name = graph.steps.length > 0 ? "position in the order" : "time";
    this.text(name, plot.left + plot.width / 2, plot.bottom + 31, "center");
  }

  /** Fills the tensors' boxes, none thinner than `thinnest` pixels. */
  boxes(plot, tensors, colourOf, thinnest) {
    let current = null;
    for (const tensor of tensors) {
      const pieces = piecesOf(tensor);
      for (const [index, piece] of pieces.entries()) {
        const box = plot.boxOf(piece);
        const colour = box && colourOf(tensor);
        if (!colour) continue;
        // Setting a colour costs more than filling a box.
        if (colour !== current) this.pen.fillStyle = this.colour(colour);
        current = colour;
        const gap = box.width > 3 && box.height > 3 ? 0.7 : 0;
        // No seam parts a piece from the next one of its tensor.
        const goesOn = pieces[index + 1]?.left === piece.right;
        const width = Math.max(box.width + (goesOn ? 0.3 : -gap), thinnest);
        this.pen.fillRect(box.x, box.y + gap, width, Math.max(box.height - gap, thinnest));
      }
    }
  }

  /** Names, and the signs of aliases, wherever there is room. */
  marks(plot, tensors) {
    const area = ({ left, right, bottom, top }) => (right - left) * (top - bottom);
    const larger = (a, b) => (area(b) > area(a) ? b : a);
    for (const tensor of tensors) {
      const pieces = piecesOf(tensor);
      const box = pieces.length > 0 && plot.boxOf(pieces.reduce(larger));
      if (!box || box.width < 6 || box.height < 8) continue;
      const { x, y, width, height } = box;
      if (tensor.alias === "view") {
        const outline = new Path2D();
        outline.rect(x + 2, y + 2.5, width - 4.5, height - 4.5);
        this.stroke(outline, "view", [3, 2]);
        continue;
      }
      const middle = y + height / 2;
      if (tensor.alias === "inplace") this.fill(new Path2D(`M${x} ${middle - 4}l5 4l-5 4z`), "ink");
      if (height >= 14 && this.pen.measureText(tensor.name).width + 12 <= width) {
        this.text(tensor.name, x + 8, middle + 1, "left", "ink");
      }
    }
  }

  reserved(plot, range) {
    const band = { ...range, name: "reserved", left: 0, right: plot.time.limit };
    this.boxes(plot, [band], () => "grid", 1);
    this.marks(plot, [band]);
  }

  map(plot, plan, graph, matches) {
    this.byteAxis(plot, "offset");
    for (const range of plan.reserved) this.reserved(plot, range);
    this.pen.globalAlpha = matches ? 0.35 : 1;
    this.boxes(plot, graph.drawn, (tensor) => tensor.style !== "view" && tensor.style, 0.25);
    this.pen.globalAlpha = 1;
    if (matches) this.boxes(plot, matches, () => "match", 2);
    this.marks(plot, graph.tensors);
    this.rule(plot, Number(plan.arena), "ink");
  }

  curve(plot, plan, graph) {
    this.byteAxis(plot, "live bytes");
    const outline = new Path2D();
    outline.moveTo(plot.left, plot.bottom);
    // Columns that share a pixel are drawn as the highest of them.
    const stride = Math.ceil(plot.time.length / plot.width);
    for (let column = Math.floor(plot.time.start); column < plot.time.end; column += stride) {
      const y = plot.y(Math.max(0, ...graph.heights.slice(column, column + stride)));
      outline.lineTo(Math.max(plot.x(column), plot.left), y);
      outline.lineTo(Math.min(plot.x(column + stride), plot.right), y);
    }
    outline.lineTo(plot.right, plot.bottom);
    this.fill(outline, "under-curve");
    this.stroke(outline, "curve");

    const bound = Number(plan.bound);
    this.rule(plot, bound, "ink", [5, 3]);
    const side = plot.time.fractionOf(graph.peak) > 0.5 ? "left" : "right";
    this.text(`lower bound ${humanBytes(bound)}`, plot[side], plot.y(bound) - 9, side);
  }

  peak(plot, bottom, graph) {
    const x = plot.x(graph.peak + 0.5);
    if (graph.residents.length === 0 || x < plot.left || x > plot.right) return;
    // The line skips the map, where it would hide a tensor that lives only at the peak.
    const line = `M${x} ${plot.top - 18}V${plot.top}M${x} ${plot.bottom}V${bottom}`;
    this.stroke(new Path2D(line), "moment");
    const words = `peak: ${humanBytes(graph.live[graph.peak])}`;
    const isOnTheRight = x > plot.left + plot.width / 2;
    const align = isOnTheRight ? "right" : "left";
    this.text(words, x + (isOnTheRight ? -6 : 6), plot.top - 11, align, "moment");
  }
}

