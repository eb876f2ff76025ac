test(
  'plan-and-bind',
  executable('plan-and-bind', 'plan_and_bind.cpp', dependencies: [planner, runtime]),
  suite: 'examples',
)

subdir('executor')

# tests/packaging runs it against an installed copy.
executable('load-and-bind', 'load_and_bind.cpp', dependencies: memplan_runtime_dep)

if has_module
  test(
    'plan-in-python',
    python,
    args: ['-B', files('plan_in_python.py')],
    env: {'PYTHONPATH': python_path},
    depends: python_package,
    suite: ['examples', 'python'],
  )
endif
