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
/// An ONNX or TFLite file stays mapped, so binding throws `Error` once that file has been
/// rewritten.
class Model {
 public:
  using Contents = std::variant<Graph, Problem, Plan>;

  MEMPLAN_API explicit Model(const InputFile& file);
  Model(const Model&) = default;
  Model& operator=(const Model&) = default;

  /// Those of a TFLite model, in the file's order.
  [[nodiscard]] MEMPLAN_API std::vector<std::string> signatures() const;

  /// What the file holds, at the options' dimensions. An option that it has no use for is an
  /// `Error`, unless there is an `on_unused`: that is told, and the option is then left out. A
  /// `trace_device` for anything but a trace is always an error.
  [[nodiscard]] MEMPLAN_API Contents bind(const LoadOptions& options = {},
                                          const UnusedOptionHandler& on_unused = {}) const;

  /// The same, but each throws `Error` if the file holds something else.
  [[nodiscard]] MEMPLAN_API Graph graph(const LoadOptions& options = {}) const;
  [[nodiscard]] MEMPLAN_API Problem problem(const LoadOptions& options = {}) const;

 private:
  std::shared_ptr<const detail::ParsedModel> parsed_;
};

/// The sizes at which a file is planned once. They add to those of the `LoadOptions`, or replace
/// them.
struct Bucket {
  Dims dims = {};
  TensorShapes shapes = {};
  DimDomain domain = {};
};

/// The files of one plan, and how to read them. Each file is read at each bucket or, with the
/// signature "all", each signature of each file is.
struct InputFiles {
  std::vector<InputFile> files;
  LoadOptions options = {};
  std::vector<Bucket> buckets = std::vector<Bucket>(1);
};

/// Lists are zipped into buckets, and a single value holds in all of them. Each throws `Error` for
/// a list of another length.
MEMPLAN_API void zip_dim(const std::string& name, std::span<const std::uint64_t> values,
                         std::vector<Bucket>& buckets);
/// Each text is one that `set_dim` reads, so it may be a range or an expression.
MEMPLAN_API void zip_dim_texts(const std::string& name, std::span<const std::string> texts,
                               std::vector<Bucket>& buckets);
MEMPLAN_API void zip_shape(const std::string& tensor, std::span<const TensorShape> shapes,
                           std::vector<Bucket>& buckets);

/// The graphs that will share an arena, or one table. An option is an error only if no file uses
/// it.
[[nodiscard]] MEMPLAN_API Input load_input(const InputFiles& files);

/// The same, for a file that may be a finished plan.
[[nodiscard]] MEMPLAN_API std::variant<Input, Plan> load_input_or_plan(const InputFiles& files);

/// One file, signature and bucket, to be planned alone.
struct SeparateInput {
  std::string label;
  std::function<Input()> load;
};

/// Load them in their order, on one thread, and each file is parsed once.
[[nodiscard]] MEMPLAN_API std::vector<SeparateInput> separate_inputs(const InputFiles& files);

}  // namespace memplan
