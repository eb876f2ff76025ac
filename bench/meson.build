executable(
  'stages',
  'stages.cpp',
  dependencies: [planner, dependency('benchmark', include_type: 'system')],
)
