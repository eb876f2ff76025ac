#include "import/onnx/tensor_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/numbers.hpp"

namespace memplan::onnx {
namespace {

using shapes::Dtype;

double half_to_real(std::uint64_t bits) {
  const auto exponent = static_cast<int>((bits >> 10U) & 0x1FU);
  const auto fraction = static_cast<double>(bits & 0x3FFU);
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) {
    size = fraction == 0 ? std::numeric_limits<double>::infinity()
                         : std::numeric_limits<double>::quiet_NaN();
  }
  return (bits & 0x8000U) != 0 ? -size : size;
}

std::int64_t bits_to_cell(std::uint64_t bits, Dtype dtype) {
  switch (dtype) {
    case Dtype::f16:
      return shapes::to_cell(half_to_real(bits));
    case Dtype::bf16:
      return shapes::to_cell(std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16U)));
    case Dtype::f32:
      return shapes::to_cell(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    case Dtype::i8:
      return static_cast<std::int8_t>(bits);
    case Dtype::i16:
      return static_cast<std::int16_t>(bits);
    case Dtype::i32:
      return static_cast<std::int32_t>(bits);
    case Dtype::boolean:
      return bits != 0 ? 1 : 0;
    default:
      return static_cast<std::int64_t>(bits);
  }
}

/// Appends the bits of each little-endian element.
void append_raw(std::string_view raw, std::size_t width, shapes::Ints& elements) {
  for (; raw.size() >= width; raw.remove_prefix(width)) {
    std::uint64_t bits = 0;
    for (std::size_t i = width; i-- > 0;) bits = (bits << 8U) | static_cast<unsigned char>(raw[i]);
    elements.emplace_back(bits);
  }
}

std::pair<std::string_view, std::string_view> read_entry(Message entry) {
  std::pair<std::string_view, std::string_view> key_and_value;
  while (entry.next()) {
    if (entry.tag_and_type() == bytes_field(1)) {
      key_and_value.first = read_bytes(entry);
    } else if (entry.tag_and_type() == bytes_field(2)) {
      key_and_value.second = read_bytes(entry);
    } else {
      entry.skip();
    }
  }
  return key_and_value;
}

void append_extents(Message& message, shapes::Shape& shape) {
  if (message.wire_type() != protozero::pbf_wire_type::varint) {
    check_rank(static_cast<std::size_t>(Message(message).get_packed_int64().size()));
  }
  append_ints(message, shape);
  check_rank(shape.size());
}

}  // namespace

void check_rank(std::size_t rank) {
  if (rank <= shapes::max_rank) return;
  throw PastLimit(
      fmt::format("a tensor has more than the limit of {} dimensions", shapes::max_rank));
}

Initializer TensorReader::read(Message tensor) {
  const Message whole = tensor;
  Initializer result;
  shapes::Shape shape;
  while (tensor.next()) {
    switch (tensor.tag_and_type()) {
      case varint_field(1):
      case bytes_field(1):
        append_extents(tensor, shape);
        break;
      case varint_field(2):
        result.value.dtype = shapes::dtype_numbered(tensor.get_int64());
        break;
      case bytes_field(8):
        result.name = read_bytes(tensor);
        break;
      default:
        tensor.skip();
    }
  }
  constexpr std::size_t large_weight = std::size_t{1} << 18U;
  if (whole.length() > large_weight) file_.forget_pages();
  const std::int64_t count = shapes::element_count(shape).specialize();
  result.value.shape = std::move(shape);
  if (count <= shapes::max_cells && is_evaluated(result.value.dtype)) {
    if (auto cells = read_cells(whole, result.value.dtype, static_cast<std::size_t>(count))) {
      result.value.cells = std::make_shared<const shapes::Cells>(*std::move(cells));
    }
  }
  return result;
}

Initializer TensorReader::read_sparse(Message sparse) {
  Initializer result;
  shapes::Shape shape;
  while (sparse.next()) {
    if (sparse.tag_and_type() == bytes_field(1)) {
      result = read(sparse.get_message());
    } else if (sparse.tag_and_type() == varint_field(3) ||
               sparse.tag_and_type() == bytes_field(3)) {
      append_extents(sparse, shape);
    } else {
      sparse.skip();
    }
  }
  static_cast<void>(shapes::element_count(shape));
  result.value = {.dtype = result.value.dtype, .shape = std::move(shape)};
  return result;
}

std::optional<shapes::Cells> TensorReader::read_cells(Message tensor, Dtype dtype,
                                                      std::size_t count) {
  const std::size_t width = shapes::bits_of(dtype) / 8;
  shapes::Cells cells;
  cells.reserve(count);
  std::map<std::string_view, std::string_view> external;
  while (tensor.next()) {
    switch (tensor.tag_and_type()) {
      case bytes_field(4):   // float_data
      case bytes_field(9):   // raw_data
      case bytes_field(10):  // double_data
        append_raw(read_bytes(tensor).substr(0, (count + 1) * width), width, cells);
        break;
      case float_field(4):
        cells.push_back(tensor.get_fixed32());
        break;
      case double_field(10):
        cells.push_back(tensor.get_sfixed64());
        break;
      case varint_field(5):  // int32_data
      case bytes_field(5):
      case varint_field(7):  // int64_data
      case bytes_field(7):
      case varint_field(11):  // uint64_data
      case bytes_field(11):
        append_ints(tensor, cells);
        break;
      case bytes_field(13):
        external.insert(read_entry(tensor.get_message()));
        break;
      default:
        tensor.skip();
    }
  }
  if (cells.empty() && external.contains("location")) {
    const std::string_view raw = external_bytes(external["location"], external["offset"]);
    append_raw(raw.substr(0, count * width), width, cells);
  }
  if (cells.size() != count) return std::nullopt;
  for (SymInt& cell : cells) cell = bits_to_cell(static_cast<std::uint64_t>(cell.hint()), dtype);
  return cells;
}

std::string_view TensorReader::external_bytes(std::string_view location, std::string_view offset) {
  const auto [entry, is_new] = data_files_.try_emplace(location);
  std::optional<MappedFile>& file = entry->second;
  if (is_new) {
    // A model may not reach outside its own folder.
    const std::filesystem::path relative = std::filesystem::path(location).lexically_normal();
    const bool is_inside = relative.is_relative() && !relative.empty() && *relative.begin() != "..";
    std::error_code absent;
    try {
      if (is_inside && is_regular_file(folder_ / relative, absent)) {
        file.emplace(folder_ / relative);
      }
    } catch (const Error&) {
      return {};  // Such as a Git LFS pointer: as good as absent.
    }
  }
  if (!file) return {};
  const std::uint64_t start = offset.empty() ? 0 : parse_count(offset);
  return file->bytes().substr(std::min<std::uint64_t>(start, file->bytes().size()));
}

}  // namespace memplan::onnx
