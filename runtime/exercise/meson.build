kernels_option = get_option('gpu_kernels')
nvcc = find_program('nvcc', dirs: '/usr/local/cuda/bin', required: kernels_option)
nvcc_arguments = ['-std=c++17', '-I' + meson.current_source_dir() / '..']
if get_option('werror')
  nvcc_arguments += ['-Werror', 'all-warnings']
endif

# An nvcc that is too old, or that refuses this machine's g++, must not break an automatic build.
has_kernels = false
if nvcc.found()
  nvcc_trial = run_command(
    nvcc, '-std=c++17', '-fatbin', '-x', 'cu', '/dev/null',
    '-o', meson.current_build_dir() / 'trial.fatbin',
    check: false,
  )
  nvcc_known = run_command(nvcc, '--list-gpu-code', check: false)
  has_kernels = kernels_option.require(
    nvcc_trial.returncode() == 0 and nvcc_known.returncode() == 0,
    error_message: 'nvcc does not work: ' + nvcc_trial.stderr(),
  ).allowed()
endif
summary('CUDA kernels', has_kernels, bool_yn: true)

kernel_image = []
oldest_architecture = 0
toolkit_version = 'none'
toolkit_major = 0
if has_kernels
  toolkit_version = run_command(nvcc, '--version', check: true).stdout()
  toolkit_version = toolkit_version.split('release ')[1].split(',')[0]
  toolkit_major = toolkit_version.split('.')[0].to_int()

  known_architectures = nvcc_known.stdout().replace('sm_', '').split()
  architectures = get_option('gpu_architectures')
  if architectures.length() == 0
    # Machine code for X.0 runs on every X.Y. The Toolkit lists its oldest first.
    foreach architecture : known_architectures
      if architectures.length() == 0 or architecture.endswith('0')
        architectures += architecture
      endif
    endforeach
  endif

  nvcc_architectures = []
  foreach architecture : architectures
    if architecture not in known_architectures
      error('gpu_architectures: CUDA @0@ cannot build for "@1@"; choose from @2@'.format(
        toolkit_version, architecture, ', '.join(known_architectures),
      ))
    endif
    nvcc_architectures += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
    if oldest_architecture == 0 or architecture.to_int() < oldest_architecture
      oldest_architecture = architecture.to_int()
    endif
  endforeach
  # The driver compiles the oldest one's PTX for any newer card that has no machine code.
  nvcc_architectures += '-gencode=arch=compute_@0@,code=compute_@0@'.format(oldest_architecture)
  summary('CUDA architectures', ' '.join(architectures))

  cuda_programs = import('fs').parent(nvcc.full_path())
  fatbin = custom_target(
    input: 'kernels.cu',
    output: 'kernels.fatbin',
    depend_files: 'pattern.hpp',
    command: [nvcc, nvcc_arguments, nvcc_architectures, '-fatbin', '@INPUT@', '-o', '@OUTPUT@'],
  )
  # The driver needs the image aligned to 8 bytes, which `longlong` gives it.
  kernel_image = custom_target(
    input: fatbin,
    output: 'kernel_image.cpp',
    capture: true,
    command: [
      find_program(cuda_programs / 'bin2c', 'bin2c'),
      ['--type', 'longlong', '--name', 'memplan_kernel_image', '@INPUT@'],
    ],
  )
endif

exercise_library = static_library(
  'memplan-exercise',
  files(
    'choose_device.cpp',
    'diagnosis.cpp',
    'exercise.cpp',
    'gpu_painter.cpp',
    'host_painter.cpp',
    'interleavings.cpp',
    'kept_state.cpp',
    'memories_painter.cpp',
    'kernel_module.cpp',
  ),
  kernel_image,
  cpp_args: [
    '-DMEMPLAN_HAS_KERNELS=@0@'.format(has_kernels.to_int()),
    '-DMEMPLAN_OLDEST_ARCHITECTURE=@0@'.format(oldest_architecture),
    '-DMEMPLAN_TOOLKIT_MAJOR=@0@'.format(toolkit_major),
    '-DMEMPLAN_TOOLKIT_VERSION="@0@"'.format(toolkit_version),
  ],
  dependencies: runtime,
  gnu_symbol_visibility: 'inlineshidden',
)
exercise = declare_dependency(link_with: exercise_library, dependencies: runtime)
