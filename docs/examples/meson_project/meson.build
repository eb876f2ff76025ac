project('my-compiler', 'cpp', default_options: ['cpp_std=c++20'])

# An installed memplan, or else the checkout in subprojects/memplan.
memplan = dependency('memplan', fallback: 'memplan')

executable('plan_and_bind', '../plan_and_bind.cpp', dependencies: memplan)
