kernels_option = get_option('gpu_kernels')
nvcc = find_program('nvcc', dirs: '/usr/local/cuda/bin', required: kernels_option)
nvcc_arguments = ['-std=c++17', '-I' + meson.current_source_dir() / '..']
if get_option('werror')
  nvcc_arguments += ['-Werror', 'all-warnings']
endif
# Machine code for each generation that this Toolkit knows, and PTX for any other card from 7.5 on.
nvcc_architectures = ['-arch=all-major', '-gencode=arch=compute_75,code=compute_75']

# An nvcc that is too old, or that refuses this machine's g++, must not break an automatic build.
has_kernels = false
if nvcc.found()
  nvcc_trial = run_command(
    nvcc, nvcc_architectures, '-std=c++17', '-fatbin', '-x', 'cu', '/dev/null',
    '-o', meson.current_build_dir() / 'trial.fatbin',
    check: false,
  )
  has_kernels = kernels_option.require(
    nvcc_trial.returncode() == 0,
    error_message: 'nvcc does not work: ' + nvcc_trial.stderr(),
  ).allowed()
endif
summary('CUDA kernels', has_kernels, bool_yn: true)

kernel_image = []
if has_kernels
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

exercise = declare_dependency(
  link_with: static_library(
    'memplan-exercise',
    files(
      'choose_device.cpp',
      'diagnosis.cpp',
      'exercise.cpp',
      'gpu_painter.cpp',
      'host_painter.cpp',
      'kernel_module.cpp',
      'script.cpp',
    ),
    kernel_image,
    cpp_args: '-DMEMPLAN_HAS_KERNELS=@0@'.format(has_kernels.to_int()),
    dependencies: runtime,
  ),
  dependencies: runtime,
)
