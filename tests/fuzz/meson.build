# Every build compiles the fuzzer's code and tests its targets. Only clang can link it.
fuzz_library = static_library(
  'fuzz-targets',
  files('fuzzer.cpp', 'targets.cpp'),
  cpp_args: '-DMEMPLAN_GRAPHS_FOLDER="@0@"'.format(meson.project_source_root() / 'graphs'),
  include_directories: '..',
  dependencies: [planner, exercise],
  override_options: quick_to_compile,
)
fuzz_targets = declare_dependency(link_with: fuzz_library)

if cpp.get_id() == 'clang'
  executable(
    'fuzzer',
    link_whole: fuzz_library,
    link_args: '-fsanitize=fuzzer',
    dependencies: [planner, exercise],
    build_by_default: false,
  )
endif
