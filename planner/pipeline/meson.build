planner_parts += {'pipeline': files(
  'advise.cpp',
  'compare.cpp',
  'convert.cpp',
  'describe_outcome.cpp',
  'fit_dim.cpp',
  'idle_options.cpp',
  'peak.cpp',
  'plan.cpp',
  'plan_bodies.cpp',
  'plan_graph.cpp',
  'tie_notes.cpp',
  'verify_files.cpp',
)}
