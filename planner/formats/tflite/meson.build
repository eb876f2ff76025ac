format_sources += files(
  'aliases.cpp',
  'bodies.cpp',
  'builtins.cpp',
  'evaluator.cpp',
  'operands.cpp',
  'parser.cpp',
  'reader.cpp',
  'results.cpp',
  'shape_rules.cpp',
  'table.cpp',
  'walker.cpp',
)
