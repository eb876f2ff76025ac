package_files = files(
  '__init__.py',
  '_advice.py',
  '_arena.py',
  '_domain.py',
  '_errors.py',
  '_files.py',
  '_inputs.py',
  '_native.pyi',
  '_memory.py',
  '_options.py',
  '_plan.py',
  '_planning.py',
  '_tflite_micro.py',
  '_verifying.py',
  '_worker.py',
  '_wrapper.py',
  'py.typed',
)

native_module = python.extension_module(
  '_native',
  native_sources,
  # Its copy of the library must not be mixed up with a libmemplan in the same process.
  link_args: ['-Wl,--exclude-libs,ALL', '-Wl,--gc-sections'],
  dependencies: [nanobind, planner, runtime, tools_common],
  install: is_wheel,
  subdir: 'memplan',
)

if is_wheel
  python.install_sources(package_files, subdir: 'memplan')
else
  # Beside the module, the copies make a package that can be imported from the build folder.
  python_path = meson.current_build_dir() / '..'
  python_package = [native_module]
  foreach file : package_files
    python_package += import('fs').copyfile(file)
  endforeach
endif

subdir('executorch')
subdir('torch')
