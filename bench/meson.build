executable(
  'stages',
  'stages.cpp',
  dependencies: [planner, dependency('benchmark', include_type: 'system')],
)

executable(
  'allocations',
  'allocations.cpp',
  dependencies: [planner, runtime, dependency('benchmark', include_type: 'system')],
)
