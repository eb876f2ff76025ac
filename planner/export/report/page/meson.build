fs = import('fs')

page_script = ''
foreach part : ['data', 'viewport', 'drawing', 'details', 'peak', 'streams', 'tradeoff', 'panel', 'main']
  page_script += fs.read(part + '.js')
endforeach

page = fs.read('page.html').replace('/* style */', fs.read('page.css'))
page_halves = page.replace('/* script */', page_script).split('/* data */')

configure_file(
  input: 'page.hpp.in',
  output: 'page.hpp',
  configuration: {
    'BEFORE_DATA': page_halves[0],
    'AFTER_DATA': page_halves[1],
    'PICTURE_STYLE': fs.read('picture.css'),
  },
)
