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
    'model/graph_rules.cpp',
    'model/messages.cpp',
    'model/plan.cpp',
    'model/problem.cpp',
  ),
  include_directories: [public_headers, private_headers],
  dependencies: [fmt, json, zlib],
)
core = declare_dependency(
  link_with: core_library,
  include_directories: [public_headers, private_headers],
  dependencies: fmt,
)
