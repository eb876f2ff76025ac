symbolic_sources = files(
  'algebra.cpp',
  'domain.cpp',
  'exploration.cpp',
  'expression.cpp',
  'formula.cpp',
  'line_fit.cpp',
  'region.cpp',
  'sym_int.cpp',
)
