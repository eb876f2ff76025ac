shape_sources += files('families.cpp')
