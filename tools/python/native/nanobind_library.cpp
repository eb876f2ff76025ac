// nanobind ships as source. Included as a system header, it is spared this project's warnings.
#include <nb_combined.cpp>  // NOLINT(bugprone-suspicious-include)
