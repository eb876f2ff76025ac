# A two-layer LSTM language model. Plan one arena for all its sequence lengths:
#   memplan run graphs/lstm.yaml --dim sequence=32,64,128
name: lstm
dims: {batch: 32, sequence: 64}
inputs: [tokens]
outputs: [logits]
tensors:
  tokens: {shape: [sequence, batch], dtype: i32}
  embedding: {shape: [2000, 256], kind: external}
  cell_weights: {shape: [2, 1024, 512], kind: external}
  # Hidden and cell state carry over from one batch to the next, whatever its length.
  carried: {shape: [2, 2, batch, 256], kind: state}
  embedded: {shape: [sequence, batch, 256]}
  gates1: {shape: [sequence, batch, 1024]}
  hidden1: {shape: [sequence, batch, 256]}
  gates2: {shape: [sequence, batch, 1024]}
  hidden2: {shape: [sequence, batch, 256]}
  logits: {shape: [sequence, batch, 2000]}
ops:
  - {name: embed, in: [tokens, embedding], out: [embedded]}
  - {name: project1, in: [embedded, cell_weights], out: [gates1]}
  - {name: recur1, in: [gates1, cell_weights], out: [hidden1], updates: [carried]}
  - {name: project2, in: [hidden1, cell_weights], out: [gates2]}
  - {name: recur2, in: [gates2, cell_weights], out: [hidden2], updates: [carried]}
  - {name: decode, in: [hidden2, embedding], out: [logits]}
