subdir('report/page')

planner_parts += {'export': files(
  'advice_table.cpp',
  'c_header.cpp',
  'c_names.cpp',
  'comparison.cpp',
  'graph_yaml.cpp',
  'lifetime_csv.cpp',
  'no_fit.cpp',
  'export_plan.cpp',
  'peak/groups.cpp',
  'peak/peak_text.cpp',
  'peak/tensor_facts.cpp',
  'report/arena_views.cpp',
  'report/chart.cpp',
  'report/html.cpp',
  'report/shapes.cpp',
  'report/svg.cpp',
  'standings.cpp',
  'summary.cpp',
)}
