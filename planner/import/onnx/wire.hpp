#pragma once

#include <protozero/pbf_reader.hpp>
#include <stdexcept>
#include <string_view>
#include <vector>

// Helpers for the wire format. A field is matched by its number and wire type together, so a
// corrupt file can never make the reader take one type for another.
namespace memplan::onnx {

using Message = protozero::pbf_reader;

/// A sound model that is too large, which downloading again would not mend.
struct PastLimit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

constexpr std::uint32_t varint_field(std::uint32_t number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::varint);
}

/// A string, a message, or a packed list.
constexpr std::uint32_t bytes_field(std::uint32_t number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::length_delimited);
}

constexpr std::uint32_t float_field(std::uint32_t number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::fixed32);
}

constexpr std::uint32_t double_field(std::uint32_t number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::fixed64);
}

inline std::string_view read_bytes(Message& message) {
  const protozero::data_view view = message.get_view();
  return {view.data(), view.size()};
}

/// Appends one element of a repeated integer field, or all of a packed one.
template <class Integer>
void append_ints(Message& message, std::vector<Integer>& values) {
  if (message.wire_type() == protozero::pbf_wire_type::varint) {
    values.push_back(message.get_int64());
    return;
  }
  for (const std::int64_t value : message.get_packed_int64()) values.push_back(value);
}

inline void append_floats(Message& message, std::vector<double>& values) {
  if (message.wire_type() == protozero::pbf_wire_type::fixed32) {
    values.push_back(message.get_float());
    return;
  }
  for (const float value : message.get_packed_float()) values.push_back(value);
}

}  // namespace memplan::onnx
