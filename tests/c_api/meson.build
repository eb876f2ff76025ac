# Through the shared libraries, as a user's program would be.
test(
  'c-api',
  executable(
    'c-api-test',
    files(
      '../support/scratch.cpp',
      'advice_test.cpp',
      'arguments_test.cpp',
      'calls_test.cpp',
      'in_memory_test.cpp',
      'out_of_memory_test.cpp',
      'memories_test.cpp',
      'ranges_test.cpp',
      'recompute_test.cpp',
      'shapes_test.cpp',
      'ties_test.cpp',
    ),
    dependencies: [doctest, memplan_dep],
    override_options: quick_to_compile,
  ),
  workdir: meson.project_source_root(),
  suite: 'c-api',
  timeout: 300,
)

# The header alone. Padding could hide a later field, or bytes that the caller never zeroed.
static_library(
  'c-header-check',
  'header_check.cpp',
  cpp_args: ['-fno-exceptions', '-Wpadded'],
  include_directories: installed_headers,
)
