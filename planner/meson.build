public_headers = include_directories('include')
private_headers = include_directories('.')

# Each folder lists its sources, under the name of the part that they make.
planner_parts = {}
subdir('base')
subdir('symbolic')
subdir('model')
subdir('import')
subdir('schedule')
subdir('lower')
subdir('pack')
subdir('verify')
subdir('pipeline')
subdir('export')

is_optimized = get_option('optimization') in ['2', '3']

# What the planner and the runtime share: the plan, and its file.
core_library = static_library(
  'memplan-core',
  base_sources,
  symbolic_sources,
  plan_sources,
  include_directories: [public_headers, private_headers],
  dependencies: [fmt, json, zlib],
  gnu_symbol_visibility: 'inlineshidden',
  # Without all of this inlining, a large JSON file takes a fifth longer to read.
  cpp_args: cpp.get_id() == 'gcc' ? ['--param=inline-unit-growth=100'] : [],
  override_options: is_optimized ? ['optimization=3'] : [],
)
core = declare_dependency(
  link_with: core_library,
  include_directories: [public_headers, private_headers],
  dependencies: fmt,
)

# A subproject's own default for this does not count.
as_one_unit = meson.is_subproject() ? ['unity=on', 'unity_size=100'] : []

planner_requirements = [core, boost, csv, threads, yaml]
# Each unit parses the standard headers again, so small parts share one. The search gains by level 3.
# Little of a run is spent in the last unit, so it takes levels that compile sooner. Optimising it
# for size would be quicker still, but reads a large MXNet model a tenth slower. It comes last because
# the linker keeps the first copy of each inline function.
units = [
  {'parts': ['import']},
  {'parts': ['model', 'verify']},
  {'parts': ['onnx', 'shapes', 'tflite']},
  {'parts': ['pack'], 'level': '3'},
  {'parts': ['base', 'schedule', 'lower']},
  {'parts': ['pipeline', 'export', 'mxnet', 'seldom'], 'level': '1', 'quick_level': '0'},
]
planner_objects = []
foreach unit : units
  sources = []
  foreach part : unit['parts']
    sources += planner_parts[part]
  endforeach
  key = is_optimized ? 'level' : 'quick_level'
  level = key in unit ? ['optimization=' + unit[key]] : []
  planner_objects += static_library(
    'memplan-' + '-'.join(unit['parts']),
    sources,
    dependencies: planner_requirements,
    gnu_symbol_visibility: 'inlineshidden',
    build_by_default: false,
    override_options: as_one_unit + level,
  ).extract_all_objects(recursive: false)
endforeach

# One archive, so that the order of the parts does not matter to the linker.
planner_library = static_library(
  'memplan-planner',
  objects: planner_objects,
  dependencies: planner_requirements,
)
planner = declare_dependency(link_with: planner_library, dependencies: core)
