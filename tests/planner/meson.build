planner_test = executable(
  'planner-test',
  files(
    'analysis_test.cpp',
    'graph_file_test.cpp',
    'lifetime_csv_test.cpp',
    'microsoft_rules_test.cpp',
    'mxnet_test.cpp',
    'numbers_test.cpp',
    'onnx_bodies_test.cpp',
    'onnx_test.cpp',
    'pack_test.cpp',
    'plan_file_test.cpp',
    'profiler_trace_test.cpp',
    'random_graphs_test.cpp',
    'shape_rules_test.cpp',
    'tflite_test.cpp',
    'search_test.cpp',
    'verify_test.cpp',
  ),
  dependencies: [planner_support, exercise],
  override_options: quick_to_compile,
)
test('planner', planner_test, suite: 'planner', timeout: 900)
