#pragma once

#include "memplan/memplan.h"
#include "memplan/planner.hpp"

namespace memplan::c_api {

[[nodiscard]] inline NoteHandler note_handler(memplan_note_callback on_note, void* user_data) {
  if (on_note == nullptr) return {};
  return [=](const std::string& note) { on_note(user_data, note.c_str()); };
}

}  // namespace memplan::c_api
