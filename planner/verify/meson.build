planner_parts += {'verify': files(
  'claims.cpp',
  'plan_migration.cpp',
  'findings.cpp',
  'simulate_run.cpp',
  'order_check.cpp',
  'own_lifetimes.cpp',
  'placements.cpp',
  'races.cpp',
  'range_claims.cpp',
  'verify_buckets.cpp',
  'verify_graph.cpp',
  'verify_problem.cpp',
)}
