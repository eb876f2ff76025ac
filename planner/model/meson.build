# The runtime needs these too.
plan_sources = files(
  'plan.cpp',
  'plan_bounds.cpp',
  'plan_points.cpp',
  'read_plan.cpp',
  'access_script.cpp',
  'write_plan.cpp',
)

planner_parts += {'model': files(
  'assumptions.cpp',
  'body_rules.cpp',
  'caveat.cpp',
  'costs.cpp',
  'fingerprint.cpp',
  'graph.cpp',
  'graph_edits.cpp',
  'graph_rules.cpp',
  'import_notes.cpp',
  'load_record.cpp',
  'parse_options.cpp',
  'plan_builder.cpp',
  'problem.cpp',
  'serialize_graph.cpp',
  'single_runs.cpp',
  'tie_rules.cpp',
  'title.cpp',
)}
