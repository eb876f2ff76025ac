base_sources = files(
  'diagnostics.cpp',
  'document.cpp',
  'dtype.cpp',
  'files.cpp',
  'formats.cpp',
  'gunzipper.cpp',
  'json.cpp',
  'mapped_file.cpp',
  'messages.cpp',
  'document_node.cpp',
  'numbers.cpp',
)

# The runtime has no use for this.
planner_parts += {'base': files('flow_network.cpp')}
