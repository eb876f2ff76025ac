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

# What the planner and the runtime share: the plan, and its file.
core_library = static_library(
  'memplan-core',
  base_sources,
  symbolic_sources,
  plan_sources,
  include_directories: [public_headers, private_headers],
  dependencies: [fmt, json, zlib],
  gnu_symbol_visibility: 'inlineshidden',
)
core = declare_dependency(
  link_with: core_library,
  include_directories: [public_headers, private_headers],
  dependencies: fmt,
)

# A subproject's own default for this does not count.
as_one_unit = meson.is_subproject() ? ['unity=on', 'unity_size=100'] : []

planner_requirements = [core, boost, csv, threads, yaml]
# Little of a run is spent in these parts, and they compile a third sooner at this level.
cold_parts = get_option('optimization') in ['2', '3'] ? ['export', 'pipeline'] : []
planner_objects = []
foreach name, sources : planner_parts
  planner_objects += static_library(
    'memplan-' + name,
    sources,
    dependencies: planner_requirements,
    gnu_symbol_visibility: 'inlineshidden',
    build_by_default: false,
    override_options: as_one_unit + (name in cold_parts ? ['optimization=1'] : []),
  ).extract_all_objects(recursive: false)
endforeach

# One archive, so that the order of the parts does not matter to the linker.
planner_library = static_library(
  'memplan-planner',
  objects: planner_objects,
  dependencies: planner_requirements,
)
planner = declare_dependency(link_with: planner_library, dependencies: core)
