#include "cli/arguments.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>

#include "cli/console.hpp"
#include "cli/flag_values.hpp"
#include "cli/help.hpp"
#include "common/flags.hpp"
#include "memplan/text.hpp"

namespace memplan::cli {
namespace {

/// Declares one command's flags, each parsed straight into `Arguments`.
class CommandBuilder {
 public:
  CommandBuilder(CLI::App& command, Arguments& arguments) : app_(command), arguments_(arguments) {}

  CLI::Option* add_file(const char* name, const char* description) {
    return app_.add_option(name)
        ->description(description)
        ->required()
        ->type_name("")
        ->each([&files = arguments_.inputs.files](const std::string& path) {
          files.emplace_back(path);
        });
  }

  /// One or more.
  void add_files(const char* name, const char* description) {
    add_file(name, description)->expected(1, -1)->allow_extra_args()->take_all();
  }

  /// For a command that plans its inputs.
  void add_all_planning() {
    add_assumptions();
    add_memories();
    add_trace_device();
    add_search();
  }

  /// The assumptions that a plan rests on, which `verify` takes too.
  void add_assumptions() {
    add_option(OptionId::dims, "NAME=N[,N...]",
               "Set a dimension to 8, 1..8 or past+seq; a list plans each value in one arena",
               [](Arguments& to, const std::string& text) { bind_dim(text, to.inputs.buckets); })
        ->take_all();
    add_loading(OptionId::where, "CONDITION",
                "Narrow the ranges with a condition, such as 'past+seq<=2048'")
        ->take_all();
    add_option(OptionId::shapes, "TENSOR=1x3x8[,...]",
               "Give a shape that the file lacks or has wrong",
               [](Arguments& to, const std::string& text) { bind_shape(text, to.inputs.buckets); })
        ->take_all();
    add_loading(OptionId::dynamic, "list|bound|refuse",
                "Leave out, plan or refuse sizes that depend on data [list]");
    add_loading(OptionId::signature, "NAME|all",
                "Choose the signatures of a TFLite model [the first]");
    add_loading(OptionId::external, "GLOB",
                "Leave these inputs and outputs out of the arena, because you allocate them")
        ->take_all();
    add_loading(OptionId::ties, "OUTPUT=INPUT",
                "Leave an output in an input's place for the next run, as for a KV cache")
        ->take_all();
    add_type_list(OptionId::in_place_ops,
                  "With --alias all, the operator types that may work in place");
    add_switch(OptionId::slices,
               "Promise that the executor can skip the copies of contiguous joins and splits");
    add_type_list(OptionId::overlap_ops,
                  "Promise that these operator types write their output row by row, in order");
    add_loading(OptionId::overlap_by, "row|pixel",
                "How much output those operators finish at a time [row]");
    add_switch(OptionId::gaps, "Use a table's column 'gaps', which says when a buffer is unused");
    add_planning(OptionId::alignment, "BYTES",
                 "Make every offset a multiple of this [256; TFLite 16; CSV 1]");
    add_planning(OptionId::aliasing, "all|views|none",
                 "Use views and in-place operators, views only, or neither [all; models views]");
    add_planning(OptionId::input_policy, "keep|reuse",
                 "Keep the inputs intact, or reuse their bytes [keep; TFLite reuse]");
  }

  void add_memories() {
    add_planning(OptionId::memories, "NAME[=BYTES][@ALIGN]",
                 "Name a memory and its capacity; give one for each memory, fastest first")
        ->take_all();
    add_planning(OptionId::reserved, "[MEMORY:]OFFSET:SIZE", "Keep a range of an arena free")
        ->take_all();
  }

  void add_search() {
    add_planning(OptionId::order, "given|min-peak",
                 "Keep the operators' order, or reorder them to lower the peak [given]");
    add_planning(OptionId::strategy, "NAME",
                 "How to choose offsets: auto, exact, or another that 'compare' lists [auto]");
    add_planning(OptionId::capacity, "BYTES",
                 "Stop at the first plan that fits, or say why none does");
    app_.add_flag_callback(
        flag_of(OptionId::recompute),
        [&arguments = arguments_] {
          arguments.planning.recompute = true;
          arguments.given.push_back(OptionId::recompute);
        },
        "Run some operators again, to fit --capacity at the least extra cost");
    add_planning(OptionId::max_extra_cost, "10%",
                 "With --recompute, find the smallest arena within this extra cost");
    add_planning(OptionId::effort, "N",
                 "Multiply the work that the search may do; 0 turns the search off [1]");
    add_planning(OptionId::time_limit, "10s",
                 "Limit the search by time instead of by --effort (ms, s, m or h)")
        ->excludes(flag_of(OptionId::effort));
    add_planning(OptionId::threads, "N",
                 "Search on this many threads; the plan is the same for any number [0: all cores]");
    add_planning(OptionId::seed, "N", "Seed the search's random choices [0]");
  }

  void add_fit() {
    add_option(OptionId::fit, "NAME",
               "Find the largest value of this dimension that fits --capacity",
               [](Arguments& to, const std::string& text) { to.fit = text; });
  }

  void add_comparison() {
    add("--strategies", "NAME,...", "The strategies to compare [all]",
        [](Arguments& to, const std::string& text) { add_strategies(text, to.strategies); })
        ->take_all();
    add("--baseline", "NAME", "Show what each strategy saves against this one",
        [](Arguments& to, const std::string& text) { to.baseline = text; });
    app_.add_flag("--shared", arguments_.is_shared,
                  "Plan all the inputs in one arena, instead of each alone");
  }

  void add_ruling_out() {
    add("--without", "LEVER,...", "Do not try these, such as recompute or dim",
        [](Arguments& to, const std::string& text) { add_levers(text, to.ruled_out); })
        ->take_all();
  }

  void add_trace_device() {
    add_loading(OptionId::trace_device, "cpu|cuda:N",
                "Choose the device whose allocations are read from a profiler trace");
  }

  CLI::Option* add_output(const char* description) {
    return add("-o,--output", "FILE", description,
               [](Arguments& to, const std::string& text) { to.outputs.emplace_back(text); })
        ->take_all();
  }

  void add_device() {
    add("--device", "auto|host|cuda:N", "Where to put the arena [auto]",
        [](Arguments& to, const std::string& text) { to.device = CLI::detail::to_lower(text); });
  }

  void add_format(const char* choices) {
    add("--format", choices, "What goes to standard output [text]",
        [](Arguments& to, const std::string& text) {
          to.format = parse_format(CLI::detail::to_lower(text));
        });
  }

 private:
  using Setter = std::function<void(Arguments&, const std::string&)>;

  CLI::Option* add(const char* flag, const char* value_name, const char* description,
                   const Setter& set) {
    return app_.add_option(flag)
        ->description(description)
        ->type_name(value_name)
        ->each([&arguments = arguments_, flag, set](const std::string& text) {
          try {
            set(arguments, text);
          } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", flag, error.what()));
          }
        });
  }

  /// The flag of one of the library's options.
  CLI::Option* add_option(OptionId option, const char* value_name, const char* description,
                          const Setter& set) {
    return add(flag_of(option), value_name, description,
               [option, set](Arguments& to, const std::string& text) {
                 set(to, text);
                 to.given.push_back(option);
               });
  }

  CLI::Option* add_loading(OptionId option, const char* value_name, const char* description) {
    return add_option(option, value_name, description,
                      [option](Arguments& to, const std::string& text) {
                        set_option(to.inputs.options, option, text);
                      });
  }

  void add_type_list(OptionId option, const char* description) {
    add_option(option, "TYPE,...", description, [option](Arguments& to, const std::string& text) {
      add_types(text, option, to.inputs.options);
    })->take_all();
  }

  /// A load option that takes no value.
  void add_switch(OptionId option, const char* description) {
    app_.add_flag_callback(
        flag_of(option),
        [option, &arguments = arguments_] {
          set_option(arguments.inputs.options, option, "true");
          arguments.given.push_back(option);
        },
        description);
  }

  CLI::Option* add_planning(OptionId option, const char* value_name, const char* description) {
    return add_option(option, value_name, description,
                      [option](Arguments& to, const std::string& text) {
                        set_option(to.planning, option, text);
                      });
  }

  CLI::App& app_;
  Arguments& arguments_;
};

void declare_plan(CommandBuilder& plan) {
  plan.add_files(
      "INPUT", "A model (.onnx, .tflite, .json), graph (.yaml, .json) or lifetimes (.csv, .json)");
  plan.add_output("Write the plan as .json, .h (C), .csv, .tflite, .html or .svg; may be repeated");
  plan.add_all_planning();
  plan.add_fit();
  plan.add_format("text|json|csv");
}

void declare_advise(CommandBuilder& advise) {
  advise.add_files("INPUT", "Models, graphs or lifetimes, as for 'plan'");
  advise.add_output("Write the report with the advice in it (.html)");
  advise.add_ruling_out();
  advise.add_all_planning();
  advise.add_format("text|json");
}

void declare_compare(CommandBuilder& compare) {
  compare.add_files("INPUT", "Models, graphs or lifetimes");
  compare.add_output("Draw each strategy's plan of one input, side by side (.html)");
  compare.add_comparison();
  compare.add_all_planning();
  compare.add_format("text|json|csv");
}

void declare_verify(CommandBuilder& verify) {
  verify.add_files("FILES",
                   "The inputs, then their plan (.json) or a table of id and offset (.csv)");
  verify.add_assumptions();
  verify.add_memories();
  verify.add_trace_device();
  verify.add_format("text|json");
}

void declare_run(CommandBuilder& run) {
  run.add_files("FILE", "A plan, or inputs to plan first");
  run.add_device();
  run.add_all_planning();
  run.add_format("text|json");
}

void declare_report(CommandBuilder& report) {
  report.add_files("FILE", "A plan, or inputs to plan first");
  report.add_output("The page (.html) or still picture (.svg) to write")->required();
  report.add_all_planning();
}

void declare_convert(CommandBuilder& convert) {
  convert.add_file("MODEL", "An ONNX, TFLite or MXNet model, or a graph file");
  convert.add_output("The graph (.yaml) or table of lifetimes (.csv) to write")->required();
  convert.add_assumptions();
}

void declare_devices(CommandBuilder& devices) { devices.add_format("text|json"); }

void add_commands(CLI::App& program, Arguments& arguments) {
  const auto add = [&](Command command, const char* name, const char* description,
                       const char* footer, void (*declare)(CommandBuilder&)) {
    CLI::App& app = *program.add_subcommand(name, description)->footer(footer);
    // Declaring every command's flags would take as long as planning a small model.
    app.preparse_callback([&app, &arguments, command, declare](std::size_t /*words_left*/) {
      arguments.command = command;
      CommandBuilder builder(app, arguments);
      declare(builder);
    });
  };
  add(Command::plan, "plan", "Plan a graph or a table of lifetimes, verify it, and print a summary",
      plan_footer, declare_plan);
  add(Command::advise, "advise", "Measure what each option would save, and find those that fit",
      advise_footer, declare_advise);
  add(Command::compare, "compare",
      "Compare memplan's arena with those of the frameworks' strategies", compare_footer,
      declare_compare);
  add(Command::verify, "verify",
      "Check that a plan is safe, whether memplan or another tool made it", verify_footer,
      declare_verify);
  add(Command::run, "run", "Allocate the arena, and try the plan with test patterns", run_footer,
      declare_run);
  add(Command::report, "report", "Draw a plan and explain its peak", report_footer, declare_report);
  add(Command::convert, "convert",
      "Write a model as a graph file that you can edit, or as a lifetime table", convert_footer,
      declare_convert);
  add(Command::devices, "devices", "List the usable GPUs, or say why there is none", devices_footer,
      declare_devices);
}

/// Each input and flag that was parsed, but those that only `advise` has a use for.
std::vector<std::string> planning_words_of(const CLI::App& command) {
  std::vector<std::string> words;
  for (const CLI::Option* option : command.get_options()) {
    const auto has_name = [&](const char* name) { return option->check_lname(name); };
    if (std::ranges::any_of(std::array{"output", "format", "without"}, has_name)) continue;
    for (const std::string& value : option->results()) {
      if (option->nonpositional()) words.push_back(option->get_name());
      const bool looks_like_flag = !option->nonpositional() && value.starts_with('-');
      if (option->get_expected_max() > 0) words.push_back(looks_like_flag ? "./" + value : value);
    }
  }
  return words;
}

/// "; did you mean ...?" for the first of the words that is close to a known one.
std::string guess_at(const std::vector<std::string>& words, const std::vector<std::string>& known) {
  const std::vector<std::string_view> candidates(known.begin(), known.end());
  for (const std::string& word : words) {
    if (const auto match = nearest(word, candidates))
      return "; did you mean " + quote(*match) + "?";
  }
  return "";
}

[[noreturn]] void fail_without_command(const CLI::App& program) {
  const std::vector<std::string> extras = program.remaining();
  if (extras.empty()) throw Error("a command is needed; see 'memplan --help'");
  std::vector<std::string> commands;
  for (const CLI::App* command : program.get_subcommands(nullptr)) {
    commands.push_back(command->get_name());
  }
  const std::string guess = guess_at({extras.front()}, commands);
  throw Error("unknown command " + quote(extras.front()) +
              (guess.empty() ? "; see 'memplan --help'" : guess));
}

[[noreturn]] void fail_usage(const CLI::App& program, const CLI::ParseError& error) {
  if (program.get_subcommands().empty()) fail_without_command(program);
  const CLI::App& command = *program.get_subcommands().front();
  std::vector<std::string> flags;
  for (const CLI::Option* option : command.get_options()) {
    if (option->nonpositional()) flags.push_back(option->get_name());
  }
  const std::string guess = guess_at(command.remaining(), flags);
  const std::string help = fmt::format("; see 'memplan {} --help'", command.get_name());
  throw Error(printable(error.what()) + (guess.empty() ? help : guess));
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments{.planning = {.threads = 0}};

  CLI::App program("Plans where each tensor of a computation graph lies in one arena.", "memplan");
  program.footer(program_footer);
  program.require_subcommand(1);
  program.set_version_flag("--version", "memplan " MEMPLAN_VERSION_STRING);
  add_commands(program, arguments);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    fail_usage(program, error);
  }
  const bool has_table =
      arguments.command == Command::plan || arguments.command == Command::compare;
  if (arguments.format == TextFormat::csv && !has_table) {
    throw Error("--format: this command has no table to print; use text or json");
  }
  if (arguments.command == Command::advise)
    arguments.planning_words = planning_words_of(*program.get_subcommands().front());
  arguments.inputs.options.on_diagnostic = print_library_note;
  arguments.planning.on_diagnostic = print_library_note;
  return arguments;
}

}  // namespace memplan::cli
