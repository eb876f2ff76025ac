package_folder = get_option('libdir') / 'cmake/memplan'
package_values = {
  'VERSION': meson.project_version(),
  'SOVERSION': soversion,
  'PACKAGE_FOLDER': get_option('prefix') / package_folder,
  'INCLUDE_FOLDER': get_option('prefix') / get_option('includedir'),
}
foreach name : ['memplan-config.cmake', 'memplan-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: package_values,
    install_dir: package_folder,
  )
endforeach
