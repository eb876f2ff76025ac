# The runtime needs these too.
plan_sources = files(
  'addresses.cpp',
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
  'body_rules.cpp',
  'costs.cpp',
  'fingerprint.cpp',
  'graph.cpp',
  'graph_edits.cpp',
  'graph_rules.cpp',
  'problem.cpp',
  'rigid_blocks.cpp',
  'sharing_rules.cpp',
  'single_runs.cpp',
  'traffic.cpp',
)}

# These do little in any run.
planner_parts += {'seldom': files(
  'assumptions.cpp',
  'caveat.cpp',
  'import_notes.cpp',
  'load_record.cpp',
  'memories.cpp',
  'parse_options.cpp',
  'plan_builder.cpp',
  'serialize_graph.cpp',
  'tie_rules.cpp',
  'title.cpp',
)}
