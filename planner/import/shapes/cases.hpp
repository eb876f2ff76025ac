#pragma once

#include <optional>
#include <vector>

#include "import/ranges/partition.hpp"
#include "import/shapes/unknowns.hpp"

namespace memplan::shapes {

/// What one operator gave in each valid region of an exploration over unknowns, and from that, what
/// holds in all of them.
class Cases {
 public:
  /// `ranges` are the exploration's. Those that `dims` has are dimensions, and the rest unknowns.
  Cases(symbolic::Exploration& exploration, const DimRanges& ranges, const SymDims& dims,
        UnknownNames& names);

  /// Says that this unknown is 0 or 1, and stands for every share between none and all.
  void set_share(const std::string& name);

  /// Those of the region in progress. It is the last thing that the region's run does.
  void add(const std::vector<Value>& outputs);

  /// An output in all the cases at once. It has no shape if there is no case, or ranks differ.
  [[nodiscard]] Value joined(std::size_t output);

 private:
  using Formulas = std::vector<const symbolic::Formula*>;

  struct Output {
    Dtype dtype = Dtype::undefined;
    std::optional<Formulas> extents = {};
    /// For a real that is a function of a formula, that formula.
    std::optional<Formulas> cells = {};
    /// For each cell, that function, if it has one.
    std::vector<std::function<std::int64_t(std::int64_t)>> functions = {};
  };
  using Member = std::optional<Formulas> Output::*;

  [[nodiscard]] Output formulas_of(const Value& value);
  /// Each item's formula in each case. There is nothing unless all cases have as many items.
  [[nodiscard]] std::optional<std::vector<Formulas>> pieces_of(std::size_t output,
                                                               Member items) const;
  [[nodiscard]] Expression expression_for(const Formulas& pieces);
  [[nodiscard]] Expression as_new_unknown(const Formulas& pieces);
  [[nodiscard]] std::vector<Expression> joined_cells(std::size_t output);

  symbolic::Exploration& exploration_;
  const DimRanges& ranges_;
  const SymDims& dims_;
  UnknownNames& names_;
  Partition partition_;
  /// By region, and then by output.
  std::vector<std::vector<Output>> cases_;
  symbolic::DimSet unknowns_ = 0;
  symbolic::DimSet share_ = 0;
};

}  // namespace memplan::shapes
