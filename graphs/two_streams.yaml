# An image tower and a text tower run at once. Each reuses its own bytes but never the other's, until
# `fuse` has waited for both.
name: two_streams
inputs: [image, text]
outputs: [answer]
tensors:
  image: {shape: [3, 224, 224]}
  patches: {shape: [196, 768]}
  image_hidden: {shape: [196, 3072]}
  image_features: {shape: [196, 768]}
  text: {shape: [77], dtype: i32}
  words: {shape: [77, 768]}
  text_hidden: {shape: [77, 3072]}
  text_features: {shape: [77, 768]}
  fused: {shape: [273, 3072]}
  answer: {shape: [1000]}
ops:
  - {name: patchify, in: [image], out: [patches]}
  - {name: image_up, in: [patches], out: [image_hidden]}
  - {name: image_down, in: [image_hidden], out: [image_features]}
  - {name: embed, in: [text], out: [words], stream: 1}
  - {name: text_up, in: [words], out: [text_hidden], stream: 1}
  - {name: text_down, in: [text_hidden], out: [text_features], stream: 1}
  - {name: fuse, in: [image_features, text_features], out: [fused]}
  - {name: head, in: [fused], out: [answer]}
