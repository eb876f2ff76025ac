# The runtime needs these too.
plan_sources = files(
  'boxes.cpp',
  'gap_text.cpp',
  'plan.cpp',
  'plan_bounds.cpp',
  'plan_points.cpp',
  'read_plan.cpp',
  'access_script.cpp',
  'step_walk.cpp',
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
  'rigid_blocks.cpp',
  'serialize_graph.cpp',
  'sharing_rules.cpp',
  'single_runs.cpp',
  'tie_rules.cpp',
  'title.cpp',
)}
