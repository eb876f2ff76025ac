memplan = executable(
  'memplan',
  files(
    'cli/arguments.cpp',
    'cli/console.cpp',
    'cli/convert_command.cpp',
    'cli/devices_command.cpp',
    'cli/main.cpp',
    'cli/plan_command.cpp',
    'cli/run_command.cpp',
    'cli/verify_command.cpp',
  ),
  cpp_args: '-DMEMPLAN_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [planner, exercise, dependency('CLI11', include_type: 'system')],
)
