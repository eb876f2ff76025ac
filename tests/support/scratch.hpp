#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "memplan/planner.hpp"

namespace memplan::testing {

/// A temporary folder, removed with all that is in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::filesystem::path path(std::string_view name) const { return folder_ / name; }
  [[nodiscard]] std::filesystem::path write(std::string_view name, std::string_view bytes) const;
  [[nodiscard]] std::string read(std::string_view name) const;

 private:
  std::filesystem::path folder_;
};

[[nodiscard]] Graph graph_from_yaml(std::string_view yaml, const LoadOptions& options = {});
[[nodiscard]] Problem problem_from_csv(std::string_view csv, const LoadOptions& options = {});

/// The plan of an outcome that must have one.
[[nodiscard]] Plan plan_of(const Outcome& outcome);
[[nodiscard]] const Placement& placement(const Plan& plan, std::string_view name);

/// The message of the `Error` that `action` throws, or "no error".
[[nodiscard]] std::string error_of(const std::function<void()>& action);

/// Fails the current test unless `text` holds each of the words.
void check_mentions(const std::string& text, std::initializer_list<std::string_view> words);

}  // namespace memplan::testing
