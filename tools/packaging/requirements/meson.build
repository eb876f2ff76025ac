# Everything that the build needs from the system. One error names all that is missing.

fmt = dependency('fmt', required: false)
json = dependency('nlohmann_json', required: false)
zlib = dependency('zlib', required: false)
boost = dependency('boost', include_type: 'system', required: false)
yaml = dependency('yaml-cpp', required: false)
csv = cpp.find_library('csv', has_headers: 'csv.h', required: false)
threads = dependency('threads')

is_found = {
  'libboost-dev': boost.found(),
  'libcsv-dev': csv.found(),
  'libflatbuffers-dev': cpp.has_header('flatbuffers/flatbuffers.h'),
  'libfmt-dev': fmt.found(),
  'libprotozero-dev': cpp.has_header('protozero/pbf_reader.hpp'),
  'libutfcpp-dev': cpp.has_header('utf8.h'),
  'libyaml-cpp-dev': yaml.found(),
  'nlohmann-json3-dev': json.found(),
  'zlib1g-dev': zlib.found(),
}
if not find_program('pkg-config', 'pkgconf', required: false).found()
  is_found += {'pkg-config': false}
endif

if has_program
  cli11 = dependency('CLI11', include_type: 'system', required: false)
  is_found += {'libcli11-dev': cli11.found()}
endif

if has_tests
  google_benchmark = dependency('benchmark', include_type: 'system', required: false)
  is_found += {
    'doctest-dev': cpp.has_header('doctest/doctest.h'),
    'libbenchmark-dev': google_benchmark.found(),
  }
endif

if has_module
  python = import('python').find_installation(get_option('python'), pure: false)
  python_headers = python.dependency(include_type: 'system', required: false)
  is_found += {
    'python3-dev': python_headers.found() and cpp.has_header('Python.h', dependencies: python_headers),
  }
endif

missing = []
foreach package, found : is_found
  if not found
    missing += package
  endif
endforeach
if missing.length() > 0
  error(
    'memplan needs packages that are missing. On Debian or Ubuntu, run: apt-get install',
    ' '.join(missing),
  )
endif
