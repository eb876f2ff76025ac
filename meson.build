project(
  'memplan',
  'cpp',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: [
    'cpp_std=c++20',
    'debug=false',
    # Level 3 takes half as long again to compile, and only two parts gain by it.
    'optimization=2',
    'warning_level=3',
    'werror=false',
    # Each library is one unit, as most of a small file's time goes into its headers.
    'unity=on',
    'unity_size=100',
    # On a Debian without dpkg-dev Meson would choose lib64, where CMake and the loader do not look.
    'libdir=lib',
  ],
)

cpp = meson.get_compiler('cpp')
add_project_arguments(
  # Designated initialisers leave fields at their defaults on purpose.
  '-Wno-missing-field-initializers',
  '-Wshadow',
  # g++ 12 misreads the inlined code of fmt::join, and of a literal plus a std::string.
  cpp.get_supported_arguments('-Wno-stringop-overflow', '-Wno-restrict'),
  # Fused multiply-adds would make plans depend on the processor.
  '-ffp-contract=off',
  # A parent project that uses the C API may have turned these off.
  '-fexceptions',
  '-frtti',
  language: 'cpp',
)
if cpp.get_id() == 'gcc'
  # It need not collect its garbage below this many KiB, which saves a twentieth of the time.
  add_project_arguments('--param=ggc-min-heapsize=786432', language: 'cpp')
elif cpp.get_id() == 'clang'
  # libstdc++ 12's stable_sort calls a function that it has deprecated itself.
  add_project_arguments('-Wno-deprecated-declarations', language: 'cpp')
endif

# A wheel holds the module and the program. A parent project gets the libraries alone.
is_wheel = get_option('wheel')
has_module = is_wheel or get_option('python') != ''
has_program = not meson.is_subproject()
has_tests = get_option('tests') and has_program and not is_wheel

subdir('tools/packaging/requirements')
subdir('planner')
subdir('runtime')
subdir('tools')
if has_tests
  subdir('tests')
  subdir('bench')
  subdir('docs/examples')
  subdir('tests/docs')
endif
