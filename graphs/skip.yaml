# `early` is needed again at the end, so it is live through the widest step unless it is made twice.
name: skip
inputs: [x]
outputs: [y]
tensors:
  {x: 1 KiB, early: 4 KiB, mask: 1 KiB, a: 1 KiB, wide: 8 KiB, b: 1 KiB, y: 1 KiB}
ops:
  - {name: embed, in: [x], out: [early], cost: 5}
  - {name: draw, out: [mask], cost: 5, recompute: false}
  - {name: reduce, in: [early, mask], out: [a], cost: 20}
  - {name: widen, in: [a], out: [wide], cost: 30}
  - {name: narrow, in: [wide], out: [b], cost: 30}
  - {name: join, in: [b, early, mask], out: [y], cost: 10}
