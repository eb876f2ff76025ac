planner_parts += {'import': files(
  'binding.cpp',
  'buckets.cpp',
  'dim_binder.cpp',
  'ranges/bind_graph.cpp',
  'ranges/invalid_point.cpp',
  'ranges/merge_parts.cpp',
  'ranges/partition.cpp',
  'graph_file/reader.cpp',
  'graph_file/yaml.cpp',
  'graph_file/yaml_limits.cpp',
  'in_place_ops.cpp',
  'finish_loading.cpp',
  'load_input.cpp',
  'model.cpp',
  'graph_assembler.cpp',
  'profiler_trace/reader.cpp',
  'readers.cpp',
  'shape_overrides.cpp',
  'table/buffer_table.cpp',
  'table/csv.cpp',
  'table/reader.cpp',
)}

subdir('mxnet')
subdir('onnx')
subdir('shapes')
subdir('tflite')
