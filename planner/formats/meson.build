format_sources = files(
  'buffer_table.cpp',
  'c_header.cpp',
  'c_names.cpp',
  'csv.cpp',
  'dim_binder.cpp',
  'dim_expression.cpp',
  'graph_file.cpp',
  'graph_writer.cpp',
  'lifetime_csv.cpp',
  'model_builder.cpp',
  'overwriting_ops.cpp',
  'profiler_trace.cpp',
  'shape_overrides.cpp',
  'yaml.cpp',
  'yaml_limits.cpp',
)

subdir('mxnet')
subdir('onnx')
subdir('tflite')
