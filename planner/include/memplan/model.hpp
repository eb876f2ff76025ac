#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "memplan/files.hpp"
#include "memplan/planner.hpp"

namespace memplan {

/// A load option that means nothing to one file.
struct UnusedOption {
  OptionId option{};
  /// The dimension, tensor, pattern or signature.
  std::string name;
  Diagnostic why;
};

using UnusedOptionHandler = std::function<void(const UnusedOption&)>;

namespace detail {
struct ParsedModel;
}

/// A file in any format that memplan reads, parsed once however often it is bound. Copies are
/// cheap. An ONNX model's external data is looked for beside its path, even for one in memory.
///
/// An ONNX or TFLite file stays mapped in memory, so `bind` throws `Error` if the file has since
/// been rewritten.
class Model {
 public:
  using Contents = std::variant<Graph, Problem, Plan>;

  MEMPLAN_API explicit Model(const InputFile& file);
  Model(const Model&) = default;
  Model& operator=(const Model&) = default;

  /// The signatures of a TFLite model, in the file's order.
  [[nodiscard]] MEMPLAN_API std::vector<std::string> signatures() const;

  /// Returns what the file holds, at the options' dimensions. An option that the file has no use
  /// for throws `Error`. If `on_unused` is given, it is called instead and the option is ignored. A
  /// `trace_device` for anything but a trace is always an error.
  [[nodiscard]] MEMPLAN_API Contents bind(const LoadOptions& options = {},
                                          const UnusedOptionHandler& on_unused = {}) const;

  /// Like `bind`, but each throws `Error` if the file holds something else.
  [[nodiscard]] MEMPLAN_API Graph graph(const LoadOptions& options = {}) const;
  [[nodiscard]] MEMPLAN_API Problem problem(const LoadOptions& options = {}) const;

 private:
  std::shared_ptr<const detail::ParsedModel> parsed_;
};

/// One set of sizes at which to plan a file. They add to those of the `LoadOptions`, or replace
/// them.
struct Bucket {
  Dims dims = {};
  TensorShapes shapes = {};
  DimDomain domain = {};
};

/// The files of one plan, and how to read them. Each file is read once for each bucket. With the
/// signature "all", so is each of a file's signatures.
struct InputFiles {
  std::vector<InputFile> files;
  LoadOptions options = {};
  std::vector<Bucket> buckets = std::vector<Bucket>(1);
};

/// These give the first value of a list to the first bucket, the second to the second, and so on. A
/// single value goes to every bucket. Each throws `Error` if two lists differ in length.
MEMPLAN_API void zip_dim(const std::string& name, std::span<const std::uint64_t> values,
                         std::vector<Bucket>& buckets);
/// Each text is one that `set_dim` reads, so it may be a range or an expression.
MEMPLAN_API void zip_dim_texts(const std::string& name, std::span<const std::string> texts,
                               std::vector<Bucket>& buckets);
MEMPLAN_API void zip_shape(const std::string& tensor, std::span<const TensorShape> shapes,
                           std::vector<Bucket>& buckets);

/// Reads the graphs that will share an arena, or one table. An unused option is an error only if
/// none of the files uses it.
[[nodiscard]] MEMPLAN_API Input load_input(const InputFiles& files);

/// The same, for a file that may be a finished plan.
[[nodiscard]] MEMPLAN_API std::variant<Input, Plan> load_input_or_plan(const InputFiles& files);

/// One file, signature and bucket, to be planned alone.
struct SeparateInput {
  std::string label;
  std::function<Input()> load;
};

/// Splits the files into inputs to plan alone. Load them in order and on one thread, so that each
/// file is parsed only once.
[[nodiscard]] MEMPLAN_API std::vector<SeparateInput> separate_inputs(const InputFiles& files);

}  // namespace memplan
