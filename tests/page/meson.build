# Debian installs Selenium for the system's Python, which may not be the first on the PATH.
test(
  'page',
  find_program('/usr/bin/python3', 'python3'),
  args: ['-B', files('test_page.py')],
  env: {'MEMPLAN': memplan.full_path(), 'PYTHONPATH': meson.current_source_dir() / '..' / 'cli'},
  depends: memplan,
  suite: 'page',
  timeout: 900,
)
