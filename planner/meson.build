public_headers = include_directories('include')
private_headers = include_directories('.')

fmt = dependency('fmt')
json = dependency('nlohmann_json')
zlib = dependency('zlib')
cpp.has_header('utf8.h', required: true)

# What the planner and the runtime share: the values, and the plan's file.
core_library = static_library(
  'memplan-core',
  files(
    'model/dtype.cpp',
    'model/fingerprint.cpp',
    'model/graph.cpp',
    'model/graph_edits.cpp',
    'model/graph_rules.cpp',
    'model/messages.cpp',
    'model/plan.cpp',
    'model/problem.cpp',
    'planfile/read_plan.cpp',
    'planfile/write_plan.cpp',
    'text/document.cpp',
    'text/files.cpp',
    'text/json.cpp',
    'text/mapped_file.cpp',
    'text/node.cpp',
    'text/numbers.cpp',
  ),
  include_directories: [public_headers, private_headers],
  dependencies: [fmt, json, zlib],
)
core = declare_dependency(
  link_with: core_library,
  include_directories: [public_headers, private_headers],
  dependencies: fmt,
)

subdir('analysis/min_peak')
subdir('shapes')
subdir('formats')
subdir('report/page')

planner_library = static_library(
  'memplan',
  min_peak_sources,
  shape_sources,
  format_sources,
  files(
    'analysis/blocks.cpp',
    'analysis/dependencies.cpp',
    'analysis/layout.cpp',
    'analysis/lifetimes.cpp',
    'analysis/load_profile.cpp',
    'analysis/order.cpp',
    'analysis/overwrites.cpp',
    'analysis/storage.cpp',
    'analysis/streams.cpp',
    'api/bodies.cpp',
    'api/buckets.cpp',
    'api/compare.cpp',
    'api/convert.cpp',
    'api/input.cpp',
    'api/load_edits.cpp',
    'api/packing.cpp',
    'api/peak.cpp',
    'api/planner.cpp',
    'api/planning.cpp',
    'api/state_homes.cpp',
    'pack/classic/greedy.cpp',
    'pack/classic/mxnet.cpp',
    'pack/classic/pools.cpp',
    'pack/classic/pytorch.cpp',
    'pack/classic/replay.cpp',
    'pack/instance.cpp',
    'pack/largest_first.cpp',
    'pack/occupancy.cpp',
    'pack/portfolio.cpp',
    'pack/rankings.cpp',
    'pack/search/board.cpp',
    'pack/search/core_lane.cpp',
    'pack/search/exact_lane.cpp',
    'pack/search/feedback_lane.cpp',
    'pack/search/improve.cpp',
    'pack/search/parts.cpp',
    'pack/search/puzzle.cpp',
    'pack/search/race.cpp',
    'pack/search/valley_search.cpp',
    'pack/search/window.cpp',
    'pack/search/window_lane.cpp',
    'pack/skyline.cpp',
    'pack/span_tree.cpp',
    'pack/strategies.cpp',
    'pack/streams/bound.cpp',
    'pack/streams/concurrent.cpp',
    'pack/streams/conflicts.cpp',
    'pack/streams/exhaustive.cpp',
    'report/chart.cpp',
    'report/comparison.cpp',
    'report/html.cpp',
    'report/summary.cpp',
    'report/svg.cpp',
    'verify/flat_graph.cpp',
    'verify/order_check.cpp',
    'verify/placements.cpp',
    'verify/races.cpp',
    'verify/verify_buckets.cpp',
    'verify/verify_graph.cpp',
    'verify/verify_problem.cpp',
  ),
  dependencies: [
    core,
    dependency('boost', include_type: 'system'),
    dependency('threads'),
    format_dependencies,
  ],
)
planner = declare_dependency(link_with: planner_library, dependencies: core)
