"""Exports a model to ExecuTorch with memplan's offsets, and runs it there."""

import torch
from executorch.exir import ExecutorchBackendConfig, to_edge
from executorch.exir.memory_planning import MemoryPlanningAlgorithmSuite
from executorch.exir.passes import MemoryPlanningPass
from executorch.runtime import Runtime

import memplan.executorch

model = torch.nn.TransformerEncoderLayer(64, 4, 256, batch_first=True).eval()
x = torch.randn(1, 32, 64)

planning = MemoryPlanningPass(MemoryPlanningAlgorithmSuite([memplan.executorch.plan_memory]))
edge = to_edge(torch.export.export(model, (x,)))
program = edge.to_executorch(ExecutorchBackendConfig(memory_planning_pass=planning))

(y,) = Runtime.get().load_program(program.buffer).load_method("forward").execute([x])
torch.testing.assert_close(y, model(x))
sizes = program.executorch_program.execution_plan[0].non_const_buffer_sizes
print(f"{sum(sizes)} bytes; the output matches eager PyTorch")
