# A residual block that shows most of the graph format.
name: block
dims: {batch: 8}
inputs: [x]
outputs: [y]
tensors:
  x: {shape: [batch, 64, 56, 56], dtype: f16}
  weights: {shape: [128, 64, 3, 3], dtype: f16, kind: external}
  statistics: {shape: [2, 128], kind: state}
  features: {shape: [batch, 128, 56, 56], dtype: f16, align: 1024}
  normal: {shape: [batch, 128, 56, 56], dtype: f16}
  flat: {shape: [batch, 128, 3136], dtype: f16, view_of: normal}
  mixed: {shape: [batch, 64, 56, 56], dtype: f16}
  y: {shape: [batch, 64, 56, 56], dtype: f16}
ops:
  - {name: conv, type: Conv, in: [x, weights], out: [features], workspace: 1048576}
  - {name: norm, in: [features], out: [normal], updates: [statistics], inplace: {normal: features}}
  - {name: flatten, in: [normal], out: [flat]}
  - {name: mix, in: [flat, weights], out: [mixed]}
  - {name: add, in: [mixed, x], out: [y], inplace: {y: [mixed, x]}}
