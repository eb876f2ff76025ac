runtime_headers = include_directories('include', '.')

# The driver is loaded at first use, so no CUDA library is linked.
runtime_library = static_library(
  'memplan-runtime',
  files(
    'arena.cpp',
    'bounds.cpp',
    'cuda/context.cpp',
    'cuda/driver.cpp',
    'cuda/gpu_allocation.cpp',
    'host/available_memory.cpp',
    'host/host_allocation.cpp',
  ),
  include_directories: runtime_headers,
  dependencies: [core, dependency('dl')],
)
runtime = declare_dependency(
  link_with: runtime_library,
  include_directories: runtime_headers,
  dependencies: core,
)

subdir('exercise')
