// The columns and offsets that are in sight. All panels share the columns, and those of one memory
// share the offsets too.

class Interval {
  constructor(limit) {
    this.limit = limit;
    this.show(0, limit);
  }

  show(start, length) {
    // Any closer, and floating point could not tell the pixels apart.
    const shortest = Math.max(1, this.limit / 2 ** 40);
    this.length = Math.min(Math.max(length, shortest), this.limit);
    this.start = Math.min(Math.max(start, 0), this.limit - this.length);
    this.end = this.start + this.length;
  }

  fractionOf(value) {
    return (value - this.start) / this.length;
  }

  valueAt(fraction) {
    return this.start + fraction * this.length;
  }

  zoom(factor, fraction) {
    const anchor = this.valueAt(fraction);
    this.show(this.start, this.length / factor);
    this.show(anchor - fraction * this.length, this.length);
  }

  move(fraction) {
    this.show(this.valueAt(fraction), this.length);
  }

  frame(start, end) {
    this.show(start, 5 * (end - start));
    this.show((start + end - this.length) / 2, this.length);
  }
}

class Viewport {
  constructor(columns, arenas) {
    this.time = new Interval(columns);
    this.offsets = new Map();
    for (const name of new Set(arenas.map((arena) => arena.memory?.name))) {
      const sizes = arenas.filter((a) => a.memory?.name === name).map((a) => Number(a.arena));
      const offset = new Interval(Math.max(1, ...sizes));
      // An allocator's reserve can dwarf a small model, so the page opens on the smaller arenas.
      const smallest = Math.min(...sizes);
      if (offset.limit > 8 * smallest && smallest > 0) offset.show(0, 3 * smallest);
      this.offsets.set(name, offset);
    }
  }

  offsetOf(arena) {
    return this.offsets.get(arena.memory?.name);
  }

  zoom(factor) {
    this.time.zoom(factor, 0.5);
    // Beside a much larger arena, a small one lies at the foot of its map.
    for (const offset of this.offsets.values()) offset.zoom(factor, offset.start === 0 ? 0 : 0.5);
  }
}
