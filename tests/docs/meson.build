# The samples link the libraries as a user would, which a sanitizer's do not allow.
if get_option('b_sanitize') != 'none'
  subdir_done()
endif

test(
  'manual',
  has_module ? python : find_program('python3'),
  args: ['-B', '-m', 'unittest', 'test_manual'],
  workdir: meson.current_source_dir(),
  env: {
    'MEMPLAN_BUILD': meson.project_build_root(),
    'MEMPLAN_HAS_MODULE': has_module.to_string(),
    'PYTHONPATH': has_module ? python_path : '',
  },
  depends: [memplan, shared_planner, shared_runtime, test_driver, executor] + (
    has_module ? python_package : []
  ),
  suite: ['manual', 'python'],
  timeout: 600,
)
