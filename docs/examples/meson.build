test(
  'plan-and-bind',
  executable('plan-and-bind', 'plan_and_bind.cpp', dependencies: [planner, runtime]),
  suite: 'examples',
)

add_languages('c', native: false)
as_c99 = ['c_std=c99']

block_plans = {}
foreach extension : ['json', 'h']
  block_plan = custom_target(
    input: meson.project_source_root() / 'graphs/block.yaml',
    output: 'block.' + extension,
    command: [memplan, 'plan', '@INPUT@', '-o', '@OUTPUT@'],
    build_by_default: true,
  )
  block_plans += {extension: block_plan}
endforeach

test(
  'plan-in-c',
  executable('plan-in-c', 'plan_in_c.c', dependencies: memplan_dep, override_options: as_c99),
  suite: 'examples',
)
test(
  'bind-only',
  executable(
    'bind-only',
    'bind_only.c',
    dependencies: memplan_runtime_dep,
    override_options: as_c99,
  ),
  args: block_plans['json'],
  suite: 'examples',
)
test(
  'firmware',
  executable('firmware', 'firmware.c', block_plans['h'], override_options: as_c99),
  suite: 'examples',
)

banked_plan = custom_target(
  input: meson.project_source_root() / 'graphs/block.yaml',
  output: 'banked.h',
  command: [memplan, 'plan', '@INPUT@', '--memory=sram=8MiB', '--memory=dram', '-o', '@OUTPUT@'],
)
test(
  'firmware-sections',
  executable(
    'firmware-sections',
    'firmware_sections.c',
    banked_plan,
    link_args: '-Wl,-T,' + meson.current_source_dir() / 'firmware_sections.ld',
    override_options: as_c99,
  ),
  suite: 'examples',
)

subdir('executor')

# tests/packaging runs these against an installed copy.
executable('compiler-pass', 'compiler_pass.cpp', dependencies: memplan_dep)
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
