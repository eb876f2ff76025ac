test(
  'plan-and-bind',
  executable('plan-and-bind', 'plan_and_bind.cpp', dependencies: [planner, runtime]),
  suite: 'examples',
)

subdir('executor')
