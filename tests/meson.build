cpp.has_header('doctest/doctest.h', required: true)
doctest = declare_dependency(
  link_with: static_library('doctest-main', 'support/main.cpp', override_options: ['optimization=0']),
  include_directories: '.',
)

subdir('runtime')
