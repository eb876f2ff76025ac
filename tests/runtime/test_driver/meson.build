# With this folder in LD_LIBRARY_PATH, any program that uses the runtime finds a GPU.
test_driver_dir = meson.current_build_dir()
test_driver = shared_library(
  'cuda',
  files('device_memory.cpp', 'entry_points.cpp', 'host_kernels.cpp', 'state.cpp', 'stream_calls.cpp'),
  soversion: '1',
  dependencies: runtime.partial_dependency(includes: true),
  override_options: ['optimization=1', 'b_lundef=false'],
  install: false,
)
