test(
  'python',
  python,
  args: ['-B', '-m', 'unittest', 'discover', '--start-directory', meson.current_source_dir()],
  env: {'PYTHONPATH': python_path, 'MEMPLAN_TEST_DRIVER': test_driver_dir},
  depends: [python_package, test_driver],
  suite: 'python',
  timeout: 1800,
)
