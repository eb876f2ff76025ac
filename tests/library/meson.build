# The public C++ headers, through the shared libraries, as a user's program would use them.
test(
  'library',
  executable(
    'library-test',
    files(
      '../support/scratch.cpp',
      'advise_test.cpp',
      'bodies_test.cpp',
      'compare_test.cpp',
      'convert_test.cpp',
      'diagnostics_test.cpp',
      'model_test.cpp',
      'plan_builder_test.cpp',
    ),
    dependencies: [doctest, memplan_dep],
    override_options: quick_to_compile,
  ),
  workdir: meson.project_source_root(),
  suite: 'library',
  timeout: 300,
)
