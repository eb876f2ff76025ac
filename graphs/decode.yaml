# One more token after prefill.yaml. The two share `kv_cache` because it has the same name in both.
name: decode
inputs: [token]
outputs: [logits]
tensors:
  token: {shape: [1], dtype: i32}
  weights: {bytes: 6291456, kind: external}
  kv_cache: {shape: [2, 2048, 512], dtype: f16, kind: state}
  hidden: {shape: [512], dtype: f16}
  query: {shape: [512], dtype: f16}
  context: {shape: [512], dtype: f16}
  logits: {shape: [4096]}
ops:
  - {name: embed, in: [token, weights], out: [hidden]}
  - {name: project, in: [hidden, weights], out: [query], updates: [kv_cache]}
  - {name: attend, in: [query, kv_cache], out: [context], workspace: 32768}
  - {name: head, in: [context, hidden, weights], out: [logits]}
