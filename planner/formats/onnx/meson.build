format_sources += files(
  'bodies.cpp',
  'expansion.cpp',
  'loop_shapes.cpp',
  'node_inference.cpp',
  'parser.cpp',
  'reader.cpp',
  'tensor_reader.cpp',
  'walker.cpp',
)
