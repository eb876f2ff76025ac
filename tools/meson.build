# What the command line and the Python module share.
tools_common = declare_dependency(sources: files('common/flags.cpp'), include_directories: '.')

subdir('c_api')
if not is_wheel
  subdir('packaging')
endif
if has_module
  subdir('python')
endif
if not has_program
  subdir_done()
endif

# Reading a model is mostly small allocations, and this allocator saves a sixth of the whole run.
# The library leaves that choice to its user, and a sanitizer brings its own.
allocator = []
if get_option('b_sanitize') == 'none'
  allocator = cpp.find_library('mimalloc', required: false)
endif

memplan = executable(
  'memplan',
  files(
    'cli/advise_command.cpp',
    'cli/arguments.cpp',
    'cli/common_steps.cpp',
    'cli/compare_command.cpp',
    'cli/console.cpp',
    'cli/convert_command.cpp',
    'cli/devices_command.cpp',
    'cli/flag_values.cpp',
    'cli/main.cpp',
    'cli/plan_command.cpp',
    'cli/report_command.cpp',
    'cli/run_command.cpp',
    'cli/search_monitor.cpp',
    'cli/verify_command.cpp',
  ),
  dependencies: [allocator, planner, exercise, tools_common, cli11],
  # No lower: the linker takes its copies of inline functions for the library's use too.
  override_options: is_optimized ? ['optimization=1'] : [],
  install: true,
)
