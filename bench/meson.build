executable(
  'stages',
  'stages.cpp',
  dependencies: [planner, google_benchmark],
)

executable(
  'allocations',
  'allocations.cpp',
  dependencies: [planner, runtime, google_benchmark],
)
