#include "model/fingerprint.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "base/arithmetic.hpp"
#include "base/mix_bits.hpp"
#include "model/graph_data.hpp"
#include "symbolic/domain.hpp"

namespace memplan {
namespace {

/// A digest that is the same on every machine, which `std::hash` does not promise.
class Digest {
 public:
  Digest& add(std::uint64_t number) {
    value_ = mix_bits(value_ + number);
    return *this;
  }

  Digest& add(std::string_view text) {
    static_assert(std::endian::native == std::endian::little, "swap each word's bytes here");
    add(text.size());
    std::uint64_t word = 0;
    for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
      std::memcpy(&word, text.data(), sizeof word);
      add(word);
    }
    for (const char c : text) word = (word << 8U) | static_cast<unsigned char>(c);
    return add(word);
  }

  Digest& add_pin(std::optional<Bytes> offset) { return add(offset ? *offset + 1 : 0); }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

std::string with_scheme(std::string_view scheme, std::uint64_t digest) {
  return fmt::format("{}{:016x}", scheme, digest);
}

/// For each external output, the operator that writes it.
std::vector<std::optional<OperatorId>> find_external_writers(const Graph& graph) {
  std::vector<std::optional<OperatorId>> writers(graph.tensors().size());
  for (std::size_t i = 0; i < graph.operators().size(); ++i) {
    for (const TensorId id : graph.operators()[i].outputs) {
      if (graph[id].kind == TensorKind::external) writers[index_of(id)] = id_at<OperatorId>(i);
    }
  }
  return writers;
}

/// In stored fingerprints, an external output counts as its users' waits for its writer.
std::uint64_t digest_of_waits(const Operator& op,
                              std::span<const std::optional<OperatorId>> external_writers) {
  std::uint64_t waits = 0;
  for (const OperatorId id : op.after) waits += mix_bits(index_of(id));
  for (const auto* used : {&op.inputs, &op.updates}) {
    for (const TensorId id : *used) {
      const std::optional<OperatorId> writer = external_writers[index_of(id)];
      if (writer) waits += mix_bits(index_of(*writer));
    }
  }
  return waits;
}

}  // namespace

// Parts whose order has no meaning are summed.
std::string fingerprint(const Graph& graph) {
  std::vector<std::uint64_t> names;
  for (const Tensor& tensor : graph.tensors()) names.push_back(Digest().add(tensor.name).value());
  const auto name_of = [&](TensorId id) { return names[index_of(id)]; };
  const auto set_of = [&](std::span<const TensorId> ids) {
    std::uint64_t sum = 0;
    for (const TensorId id : ids) sum += name_of(id);
    return sum;
  };

  std::uint64_t tensors = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Tensor& tensor = graph.tensors()[i];
    Digest digest;
    digest.add(names[i]).add(tensor.bytes).add(index_of(tensor.kind));
    digest.add(tensor.alignment).add_pin(tensor.offset);
    if (tensor.view_of) digest.add(name_of(*tensor.view_of)).add(tensor.view_offset);
    tensors += digest.value();
  }

  Digest whole;
  whole.add(tensors).add(set_of(graph.inputs())).add(set_of(graph.outputs()));
  const std::vector<std::optional<OperatorId>> external_writers = find_external_writers(graph);
  for (const Operator& op : graph.operators()) {
    std::uint64_t permissions = 0;
    for (const InPlace& pair : op.in_place) {
      permissions += Digest().add(name_of(pair.output)).add(name_of(pair.input)).value();
    }
    for (const auto& [whole_id, part, offset] : op.slices) {
      permissions +=
          Digest().add("slice").add(name_of(whole_id)).add(name_of(part)).add(offset).value();
    }
    for (const auto& [output, input, lead] : op.overlaps) {
      permissions +=
          Digest().add("overlap").add(name_of(output)).add(name_of(input)).add(lead).value();
    }
    std::uint64_t outputs = 0;
    for (const TensorId id : op.outputs) {
      if (!external_writers[index_of(id)]) outputs += name_of(id);
    }
    whole.add(set_of(op.inputs)).add(outputs).add(set_of(op.updates));
    whole.add(permissions)
        .add(digest_of_waits(op, external_writers))
        .add(op.workspace)
        .add(op.stream);
    if (!op.may_recompute) whole.add("runs once");
  }
  for (const Body& body : graph.bodies()) {
    whole.add(index_of(body.op)).add(fingerprint(body.graph));
  }
  std::uint64_t ties = 0;
  for (const Tie& tie : graph.ties())
    ties += Digest().add(name_of(tie.output)).add(tie.input).value();
  if (!graph.ties().empty()) whole.add(ties);
  if (!graph.domain().empty()) whole.add(symbolic::text_of(graph.domain()));
  return with_scheme(origin_of(graph).is_revised ? revised_scheme : first_scheme, whole.value());
}

std::string fingerprint(const Problem& problem) {
  std::uint64_t sum = 0;
  for (const Buffer& buffer : problem.buffers()) {
    Digest digest;
    digest.add(buffer.name).add(buffer.bytes).add(buffer.alignment).add_pin(buffer.offset);
    digest.add(static_cast<std::uint64_t>(buffer.lower));
    digest.add(static_cast<std::uint64_t>(buffer.upper));
    sum += digest.value();
  }
  const auto name_of = [&](std::uint32_t index) -> auto& { return problem.buffers()[index].name; };
  for (const Gap& gap : problem.gaps()) {
    Digest digest;
    digest.add(name_of(gap.buffer)).add(gap.begin).add(gap.end);
    digest.add(static_cast<std::uint64_t>(gap.lower)).add(static_cast<std::uint64_t>(gap.upper));
    sum += digest.value();
  }
  for (const auto& [buffer, base, distance] : problem.anchors()) {
    sum += Digest().add(name_of(buffer)).add(name_of(base)).add(distance).value();
  }
  return with_scheme(first_scheme, sum);
}

}  // namespace memplan
