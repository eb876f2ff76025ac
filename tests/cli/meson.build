test(
  'command-line',
  find_program('python3'),
  args: ['-B', '-m', 'unittest', 'discover', '--start-directory', meson.current_source_dir()],
  env: {
    'MEMPLAN': memplan.full_path(),
    'MEMPLAN_TEST_DRIVER': test_driver_dir,
    'MEMPLAN_HAS_KERNELS': has_kernels.to_string(),
  },
  depends: [memplan, test_driver],
  suite: 'cli',
  timeout: 600,
)
