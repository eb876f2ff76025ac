# One attention layer reads a prompt into the KV cache, which decode.yaml goes on from:
#   memplan run graphs/prefill.yaml graphs/decode.yaml --dim prompt=128,512
name: prefill
dims: {prompt: 512}
inputs: [tokens]
outputs: [logits]
tensors:
  tokens: {shape: [prompt], dtype: i32}
  weights: {bytes: 6291456, kind: external}
  kv_cache: {shape: [2, 2048, 512], dtype: f16, kind: state}
  hidden: {shape: [prompt, 512], dtype: f16}
  query: {shape: [prompt, 512], dtype: f16}
  scores: {shape: [8, prompt, prompt], dtype: f16}
  attention: {shape: [8, prompt, prompt], dtype: f16}
  context: {shape: [prompt, 512], dtype: f16}
  logits: {shape: [4096]}
ops:
  - {name: embed, in: [tokens, weights], out: [hidden]}
  - {name: project, in: [hidden, weights], out: [query], updates: [kv_cache]}
  - {name: score, in: [query, kv_cache], out: [scores]}
  - {name: softmax, in: [scores], out: [attention], inplace: {attention: scores}}
  - {name: attend, in: [attention, kv_cache], out: [context]}
  - {name: head, in: [context, hidden, weights], out: [logits]}
