#pragma once

// Checks what a C caller passes. `name` is always the argument or field, for the message.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memplan/files.hpp"
#include "memplan/memplan.h"
#include "memplan/text.hpp"

namespace memplan::c_api {

[[noreturn]] void refuse(std::string_view name, std::string_view problem);

void check_array(const void* first, std::uint64_t count, std::string_view name);
void check_below(std::uint64_t value, std::uint64_t limit, std::string_view name);

/// The `struct_size` that a struct starts with, if it is one that some release could have.
[[nodiscard]] std::size_t checked_struct_size(const void* tagged, std::string_view name);

/// Copy between a caller's struct and ours by the header's version rule. `ours` starts as zeros
/// when it is read into.
void read_tagged(const void* theirs, std::span<std::byte> ours, std::string_view name);
void write_tagged(std::span<const std::byte> ours, void* theirs, std::string_view name);

template <class Value>
[[nodiscard]] Value& required(Value* pointer, std::string_view name) {
  if (pointer == nullptr) refuse(name, "is null; pass a valid pointer");
  return *pointer;
}

/// Where a new handle goes. Call it first, so that every failure leaves null there.
template <class Handle>
[[nodiscard]] Handle*& cleared(Handle** result, std::string_view name) {
  return required(result, name) = nullptr;
}

[[nodiscard]] inline std::string text(const char* given) { return given == nullptr ? "" : given; }

[[nodiscard]] inline std::string required_text(const char* given, std::string_view name) {
  return &required(given, name);
}

template <class Element>
[[nodiscard]] std::span<const Element> array(const Element* first, std::uint64_t count,
                                             std::string_view name) {
  check_array(static_cast<const void*>(first), count, name);
  return {first, static_cast<std::size_t>(count)};
}

template <class Element, class Given>
[[nodiscard]] std::vector<Element> vector_of(const Given* first, std::uint64_t count,
                                             std::string_view name) {
  std::vector<Element> elements;
  for (const Given given : array(first, count, name)) elements.push_back(Element{given});
  return elements;
}

[[nodiscard]] std::vector<std::string> texts_of(const char* const* first, std::uint64_t count,
                                                std::string_view name);

[[nodiscard]] std::string_view bytes_of(const void* data, std::uint64_t size);
[[nodiscard]] InputFile file_in_memory(const char* name, const void* data, std::uint64_t size);

template <class Struct>
[[nodiscard]] Struct read_struct(const Struct* theirs, std::string_view name) {
  Struct ours{};
  read_tagged(theirs, std::as_writable_bytes(std::span(&ours, 1)), name);
  return ours;
}

template <class Struct>
[[nodiscard]] Struct read_options(const Struct* theirs) {
  return theirs == nullptr ? Struct{} : read_struct(theirs, "options");
}

/// The elements lie `struct_size` apart, which need not be our `sizeof`.
template <class Struct>
[[nodiscard]] Struct read_element(const Struct* first, std::size_t index, std::string_view name) {
  const std::size_t stride = checked_struct_size(first, name);
  const std::byte* element = reinterpret_cast<const std::byte*>(first) + index * stride;
  if (checked_struct_size(element, name) != stride) {
    refuse(name, "has elements that differ in struct_size; set each to its sizeof");
  }
  return read_struct(reinterpret_cast<const Struct*>(element), name);
}

/// Converts an array of size-tagged structs, and names the element that is at fault.
template <class Part, class Struct>
[[nodiscard]] std::vector<Part> parts_of(const Struct* first, std::uint64_t count,
                                         std::string_view name, Part (*convert)(const Struct&)) {
  check_array(first, count, name);
  std::vector<Part> parts;
  parts.reserve(count);
  try {
    while (parts.size() < count) parts.push_back(convert(read_element(first, parts.size(), name)));
  } catch (const Error& fault) {
    throw Error(std::string(name) + "[" + std::to_string(parts.size()) + "]: " + fault.what());
  }
  return parts;
}

template <class Struct>
void write_struct(const Struct& ours, Struct* theirs, std::string_view name) {
  write_tagged(std::as_bytes(std::span(&ours, 1)), theirs, name);
}

/// A field that goes with a `has_` field.
template <class Value>
[[nodiscard]] std::optional<Value> if_given(std::uint64_t has, Value value, std::string_view name) {
  if (has != 0) return value;
  if (value != Value{}) refuse(name, "is set, but its has_ field is 0; set that to 1");
  return std::nullopt;
}

template <class Map>
void add_once(Map& map, const char* key, typename Map::mapped_type value, std::string_view name) {
  if (map.emplace(text(key), std::move(value)).second) return;
  refuse(name, "names " + quote(text(key)) + " twice; remove one");
}

[[nodiscard]] Dims dims_of(const memplan_dim* first, std::uint64_t count);

/// For constants that are numbered as the C++ enumeration is, up to its `last`.
template <class Enum>
[[nodiscard]] Enum enumerator(std::uint64_t constant, Enum last, std::string_view name) {
  check_below(constant, static_cast<std::uint64_t>(last) + 1, name);
  return static_cast<Enum>(constant);
}

/// For constants that start with a `_DEFAULT`, and then follow the C++ enumeration.
template <class Enum>
[[nodiscard]] std::optional<Enum> enumerator_or_default(std::uint32_t constant, Enum last,
                                                        std::string_view name) {
  check_below(constant, static_cast<std::uint64_t>(last) + 2, name);
  if (constant == 0) return std::nullopt;
  return static_cast<Enum>(constant - 1);
}

template <class Enum>
[[nodiscard]] constexpr std::uint32_t constant_after_default(Enum value) {
  return static_cast<std::uint32_t>(value) + 1;
}

}  // namespace memplan::c_api
