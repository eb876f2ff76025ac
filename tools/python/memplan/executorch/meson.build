executorch_files = files('__init__.py', '_banks.py', '_blocks.py')

if is_wheel
  python.install_sources(executorch_files, subdir: 'memplan/executorch')
else
  foreach file : executorch_files
    python_package += import('fs').copyfile(file)
  endforeach
endif
