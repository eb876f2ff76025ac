#pragma once

#include <string>
#include <string_view>

#include "base/document.hpp"
#include "memplan/files.hpp"

namespace memplan {

/// Numbers keep their spelling, so that none is rounded on the way.
[[nodiscard]] Document read_json(const InputFile& file);

/// Whether quotes around a text are all that it needs to be a JSON string.
[[nodiscard]] bool needs_no_escapes(std::string_view text);

}  // namespace memplan
