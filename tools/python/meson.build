nanobind_query = run_command(
  python, '-c', 'import nanobind; print(nanobind.source_dir())',
  check: false,
)
if nanobind_query.returncode() != 0
  error('memplan needs nanobind for its Python package. Run:', python.full_path(), '-m pip install nanobind')
endif
nanobind_sources = nanobind_query.stdout().strip()
nanobind_arguments = [
  ['-isystem', nanobind_sources / '../include'],
  ['-isystem', nanobind_sources / '../ext/robin_map/include'],
  ['-isystem', nanobind_sources],
]

nanobind = declare_dependency(
  link_with: static_library(
    'nanobind',
    'native/nanobind_library.cpp',
    cpp_args: [nanobind_arguments, '-fno-strict-aliasing', '-DNB_COMPACT_ASSERTIONS'],
    dependencies: python_headers,
    gnu_symbol_visibility: 'inlineshidden',
  ),
  compile_args: nanobind_arguments,
  dependencies: python_headers,
)

native_sources = files(
  'native/advice.cpp',
  'native/arenas.cpp',
  'native/diagnostics.cpp',
  'native/inputs.cpp',
  'native/link.cpp',
  'native/module.cpp',
  'native/planning.cpp',
  'native/plans.cpp',
  'native/verifying.cpp',
)

subdir('memplan')
