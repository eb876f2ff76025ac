# Two dropout layers and a noise layer share one random generator, and scratch space is planned.
name: dropout
dims: {batch: 64}
inputs: [x]
outputs: [y]
tensors:
  x: {shape: [batch, 4096]}
  weights: {shape: [4096, 4096], kind: external}
  # 32,768 generators of 64 bytes. Seed it once: it keeps its place and contents between runs.
  random: {bytes: 2 MiB, kind: state}
  noisy: {shape: [batch, 4096]}
  hidden: {shape: [batch, 4096]}
  kept: {shape: [batch, 4096]}
  logits: {shape: [batch, 4096]}
  y: {shape: [batch, 4096]}
ops:
  - {name: noise, in: [x], out: [noisy], updates: [random]}
  - {name: dense1, in: [noisy, weights], out: [hidden], workspace: 4 MiB}
  - {name: dropout1, in: [hidden], out: [kept], updates: [random], inplace: {kept: hidden}}
  - {name: dense2, in: [kept, weights], out: [logits], workspace: 4 MiB}
  - {name: dropout2, in: [logits], out: [y], updates: [random], inplace: {y: logits}}
