shape_sources += files(
  'activations.cpp',
  'attention.cpp',
  'common.cpp',
  'families.cpp',
  'gathers.cpp',
  'norms.cpp',
  'positions.cpp',
  'products.cpp',
  'quantized.cpp',
  'windows.cpp',
)
