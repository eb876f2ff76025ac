#include <utility>

#include "c_api/arguments.hpp"
#include "c_api/errors.hpp"
#include "c_api/handles.hpp"
#include "c_api/options.hpp"
#include "memplan/advise.hpp"

using namespace memplan;
using namespace memplan::c_api;

struct memplan_advice {
  /// What C borrows of a lever.
  struct LeverTexts {
    explicit LeverTexts(const Lever& of) : lever(&of) {
      for (const auto& [option, text] : of.options) {
        options.push_back(name_of(option).data());
        values.push_back(text.c_str());
      }
      for (const std::string& duty : of.duties) duties.push_back(duty.c_str());
    }

    const Lever* lever;
    std::vector<const char*> options;
    std::vector<const char*> values;
    std::vector<const char*> duties;
  };

  explicit memplan_advice(Advice done) : value(std::move(done)) {
    for (const Lever& lever : value.levers) levers.emplace_back(lever);
    if (value.combined) levers.emplace_back(*value.combined);
    if (value.fitting) fitting.emplace(*value.fitting);
  }

  Advice value;
  std::vector<LeverTexts> levers;
  std::optional<LeverTexts> fitting;
};

namespace {

void write_lever(const memplan_advice::LeverTexts& texts, memplan_lever_info* info) {
  write_struct({.options = texts.options.data(),
                .values = texts.values.data(),
                .option_count = texts.options.size(),
                .duties = texts.duties.data(),
                .duty_count = texts.duties.size(),
                .arena_bytes = texts.lever->arena_bytes,
                .extra_cost_percent = texts.lever->extra_cost_percent.value_or(0)},
               info, "info");
}

}  // namespace

memplan_status memplan_advise_files(const char* const* paths, uint64_t path_count,
                                    const memplan_load_options* loading,
                                    const memplan_plan_options* planning, memplan_advice** advice,
                                    memplan_error** error) {
  return guarded(error, [&] {
    memplan_advice*& result = cleared(advice, "advice");
    InputFiles files{.options = load_options_of(loading)};
    for (const std::string& path : texts_of(paths, path_count, "paths"))
      files.files.emplace_back(path);
    result = new memplan_advice(advise(files, plan_options_of(planning)));
  });
}

memplan_status memplan_advise_graphs(memplan_graph* const* graphs, uint64_t graph_count,
                                     const memplan_plan_options* options, memplan_advice** advice,
                                     memplan_error** error) {
  return guarded(error, [&] {
    memplan_advice*& result = cleared(advice, "advice");
    result =
        new memplan_advice(advise_input(graphs_of(graphs, graph_count), plan_options_of(options)));
  });
}

void memplan_advice_destroy(memplan_advice* advice) { delete advice; }

memplan_status memplan_advice_get_info(const memplan_advice* advice, memplan_advice_info* info,
                                       memplan_error** error) {
  return guarded(error, [&] {
    write_struct({.arena_bytes = required(advice, "advice").value.plan.arena_bytes(),
                  .lever_count = advice->levers.size(),
                  .has_fitting = advice->fitting ? 1U : 0U},
                 info, "info");
  });
}

memplan_status memplan_advice_get_lever(const memplan_advice* advice, uint64_t index,
                                        memplan_lever_info* info, memplan_error** error) {
  return guarded(error, [&] {
    check_below(index, required(advice, "advice").levers.size(), "index");
    write_lever(advice->levers[index], info);
  });
}

memplan_status memplan_advice_get_fitting(const memplan_advice* advice, memplan_lever_info* info,
                                          memplan_error** error) {
  return guarded(error, [&] {
    const auto& fitting = required(advice, "advice").fitting;
    if (!fitting) throw Error("this advice has no levers that fit; look at has_fitting first");
    write_lever(*fitting, info);
  });
}

memplan_status memplan_advice_export(const memplan_advice* advice, uint32_t format,
                                     memplan_bytes** bytes, memplan_error** error) {
  return guarded(error, [&] {
    memplan_bytes*& result = cleared(bytes, "bytes");
    const Advice& value = required(advice, "advice").value;
    if (format != MEMPLAN_FORMAT_TEXT && format != MEMPLAN_FORMAT_HTML) {
      throw Error("advice has no such format; use MEMPLAN_FORMAT_TEXT or MEMPLAN_FORMAT_HTML");
    }
    result =
        new memplan_bytes{format == MEMPLAN_FORMAT_HTML ? advice_html(value) : advice_text(value)};
  });
}
