subdir('test_driver')

runtime_test_dependencies = [doctest, exercise, threads]

# The shared cases are compiled once, and linked into a program for each device.
arena_cases = static_library(
  'arena-cases',
  files('arena_cases.cpp', 'pool_cases.cpp', 'support.cpp'),
  dependencies: runtime_test_dependencies,
  override_options: quick_to_compile,
)
exercise_cases = static_library(
  'exercise-cases',
  files('lifetime_cases.cpp', 'state_cases.cpp', 'step_cases.cpp', 'stream_cases.cpp'),
  dependencies: runtime_test_dependencies,
  override_options: quick_to_compile,
)
gpu_only_cases = static_library(
  'gpu-cases',
  files('capture_cases.cpp', 'driver_rule_cases.cpp', 'gpu_cases.cpp', 'ordering_cases.cpp'),
  dependencies: runtime_test_dependencies,
  override_options: quick_to_compile,
)
gpu_cases = [arena_cases, gpu_only_cases] + (has_kernels ? [exercise_cases] : [])

driver_sources = files('driver_freeing_test.cpp', 'driver_model_test.cpp', 'driver_test.cpp')
driver_arguments = []
if has_kernels
  driver_sources += files('driver_kernels_test.cpp', 'cuda_header_test.cpp')
  # Searched last, so that it hides nothing. A distribution's Toolkit is on the usual path already.
  driver_arguments += ['-idirafter', cuda_programs / '../include']
else
  driver_sources += files('driver_no_kernels_test.cpp')
endif

host_test = executable(
  'host-test',
  files('host_test.cpp', 'pool_options_test.cpp'),
  link_whole: [arena_cases, exercise_cases],
  dependencies: runtime_test_dependencies,
  override_options: quick_to_compile,
)
# The test driver is linked, so it is the libcuda.so.1 that the runtime's dlopen finds.
driver_test = executable(
  'driver-test',
  driver_sources,
  cpp_args: driver_arguments,
  link_whole: gpu_cases,
  link_with: test_driver,
  dependencies: runtime_test_dependencies,
  override_options: quick_to_compile,
)
real_gpu_test = executable(
  'real-gpu-test',
  'real_gpu_test.cpp',
  link_whole: gpu_cases,
  dependencies: runtime_test_dependencies,
  override_options: quick_to_compile,
)

# A real driver maps memory where AddressSanitizer would otherwise forbid it.
real_gpu_environment = environment()
real_gpu_environment.append('ASAN_OPTIONS', 'protect_shadow_gap=0', separator: ':')

runtime_tests = {
  'host': {'program': host_test, 'env': []},
  'test-driver': {'program': driver_test, 'env': {'LD_LIBRARY_PATH': test_driver_dir}},
  'real-gpu': {'program': real_gpu_test, 'env': real_gpu_environment},
}
foreach device, setup : runtime_tests
  test(
    device,
    setup['program'],
    args: '--test-suite-exclude=large',
    env: setup['env'],
    suite: 'runtime',
    timeout: 300,
  )
  # Each of these fills more than 4 GiB, so they run alone, and last.
  if has_kernels or device == 'host'
    test(
      device + '-large',
      setup['program'],
      args: '--test-suite=large',
      env: setup['env'],
      suite: ['runtime', 'large'],
      is_parallel: false,
      priority: -1,
      timeout: 600,
    )
  endif
endforeach
