#include "support/scratch.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace memplan::testing {

Scratch::Scratch() {
  std::string pattern = (std::filesystem::temp_directory_path() / "memplan-test-XXXXXX").string();
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  folder_ = pattern;
}

Scratch::~Scratch() {
  // The fuzzers take the tests' inputs as their seeds.
  if (std::getenv("MEMPLAN_KEEP_SCRATCH") != nullptr) return;
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

std::string Scratch::read(std::string_view name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
  return bytes.str();
}

Graph graph_from_yaml(std::string_view yaml, const LoadOptions& options) {
  return load_graph(Scratch().write("graph.yaml", yaml), options);
}

Problem problem_from_csv(std::string_view csv, const LoadOptions& options) {
  return load_problem(Scratch().write("table.csv", csv), options);
}

Plan plan_of(const Outcome& outcome) {
  if (!outcome.plan) throw std::logic_error("the outcome has no plan");
  return *outcome.plan;
}

const Placement& placement(const Plan& plan, std::string_view name) {
  const auto id = plan.find(name);
  if (!id) throw std::logic_error("the plan has no tensor " + std::string(name));
  return plan[*id];
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

void check_mentions(const std::string& text, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) {
    CHECK_MESSAGE(text.find(word) != std::string::npos, "'", std::string(word), "' in: ", text);
  }
}

}  // namespace memplan::testing
