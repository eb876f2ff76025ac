torch_files = files(
  '__init__.py',
  '_describe.py',
  '_dimensions.py',
  '_effects.py',
  '_formula.py',
  '_graph.py',
  '_layout.py',
  '_plain_pickle.py',
  '_points.py',
  '_program.py',
  '_ranges.py',
  '_regions.py',
  '_sharing.py',
  '_snapshot.py',
  '_state.py',
  '_trace.py',
)

if is_wheel
  python.install_sources(torch_files, subdir: 'memplan/torch')
else
  foreach file : torch_files
    python_package += import('fs').copyfile(file)
  endforeach
endif
