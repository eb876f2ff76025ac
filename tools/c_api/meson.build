if is_wheel
  subdir_done()
endif

c_api_headers = include_directories('include')
c_api_settings = {
  'include_directories': [c_api_headers, include_directories('..')],
  'gnu_symbol_visibility': 'inlineshidden',
}

# Both shared libraries export this part, and a program may get either copy of any function. So it
# must keep no global or thread-local state.
c_core_library = static_library(
  'memplan-c-core',
  files('arguments.cpp', 'bytes.cpp', 'errors.cpp', 'plans.cpp'),
  dependencies: core,
  kwargs: c_api_settings,
)
c_planner_library = static_library(
  'memplan-c-planner',
  files(
    'advising.cpp',
    'comparing.cpp',
    'exports.cpp',
    'inputs.cpp',
    'options.cpp',
    'planning.cpp',
    'tflite_micro.cpp',
    'verifying.cpp',
  ),
  dependencies: planner,
  kwargs: c_api_settings,
)
c_runtime_library = static_library(
  'memplan-c-runtime',
  files('arenas.cpp'),
  dependencies: runtime,
  kwargs: c_api_settings,
)

install_headers('include/memplan/memplan.h', subdir: 'memplan')
