torch_files = files(
  '__init__.py',
  '_backend.py',
  '_compile.py',
  '_costs.py',
  '_describe.py',
  '_dimensions.py',
  '_dropout.py',
  '_dynamic.py',
  '_effects.py',
  '_formula.py',
  '_gradients.py',
  '_graph.py',
  '_graph_breaks.py',
  '_in_place.py',
  '_joint.py',
  '_layout.py',
  '_plain_pickle.py',
  '_points.py',
  '_program.py',
  '_ranges.py',
  '_regions.py',
  '_sharing.py',
  '_snapshot.py',
  '_stand_ins.py',
  '_state.py',
  '_step_tracing.py',
  '_timing.py',
  '_trace.py',
  '_training.py',
  '_unroll.py',
  '_variants.py',
)

if is_wheel
  python.install_sources(torch_files, subdir: 'memplan/torch')
else
  foreach file : torch_files
    python_package += import('fs').copyfile(file)
  endforeach
endif
