# These are compiled as one unit, so each has a namespace of its own.
planner_test = executable(
  'planner-test',
  files(
    'analysis_test.cpp',
    'baselines_test.cpp',
    'bounds_test.cpp',
    'buckets_test.cpp',
    'claims_test.cpp',
    'fixtures_test.cpp',
    'fuzz_targets_test.cpp',
    'graph_file_test.cpp',
    'lifetime_csv_test.cpp',
    'limits_test.cpp',
    'microsoft_rules_test.cpp',
    'min_peak_test.cpp',
    'mxnet_test.cpp',
    'numbers_test.cpp',
    'onnx_bodies_test.cpp',
    'onnx_bounds_test.cpp',
    'onnx_test.cpp',
    'pack_test.cpp',
    'plan_file_test.cpp',
    'profiler_trace_test.cpp',
    'random_graphs_test.cpp',
    'recompute_test.cpp',
    'shape_rules_test.cpp',
    'streams_test.cpp',
    'symbolic_test.cpp',
    'tflite_micro_test.cpp',
    'tflite_shapes_test.cpp',
    'tflite_test.cpp',
    'tflite_vela_test.cpp',
    'search_test.cpp',
    'ties_test.cpp',
    'verify_test.cpp',
  ),
  dependencies: [planner_support, fuzz_targets, exercise, zlib],
  override_options: quick_to_compile,
)

# Two halves that take about as long, so that two cores are used.
slowest = '*random_graphs_test.cpp,*pack_test.cpp'
halves = {'random-inputs': '--source-file=', 'planner': '--source-file-exclude='}
foreach name, filter : halves
  test(
    name,
    planner_test,
    args: filter + slowest,
    workdir: meson.current_source_dir() / '..',
    suite: 'planner',
    priority: 1,
    timeout: 1800,
  )
endforeach
