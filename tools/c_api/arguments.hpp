#pragma once

// Checks what a C caller passes. `name` is always the argument or field, for the message.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/spellings.hpp"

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

template <class Struct>
void write_struct(const Struct& ours, Struct* theirs, std::string_view name) {
  write_tagged(std::as_bytes(std::span(&ours, 1)), theirs, name);
}

/// A field that goes with a `has_` field.
template <class Value>
[[nodiscard]] std::optional<Value> if_given(std::uint32_t has, Value value, std::string_view name) {
  if (has != 0) return value;
  if (value != Value{}) refuse(name, "is set, but its has_ field is 0; set that to 1");
  return std::nullopt;
}

/// For constants that are numbered as the C++ enumeration is.
template <class Enum>
[[nodiscard]] Enum enumerator(std::uint32_t constant, std::string_view name) {
  check_below(constant, spellings<Enum>.size(), name);
  return id_at<Enum>(constant);
}

/// For constants that start with a `_DEFAULT`, and then follow the C++ enumeration.
template <class Enum>
[[nodiscard]] std::optional<Enum> enumerator_or_default(std::uint32_t constant,
                                                        std::string_view name) {
  check_below(constant, spellings<Enum>.size() + 1, name);
  if (constant == 0) return std::nullopt;
  return id_at<Enum>(constant - 1);
}

template <class Enum>
[[nodiscard]] constexpr std::uint32_t constant_after_default(Enum value) {
  return static_cast<std::uint32_t>(value) + 1;
}

}  // namespace memplan::c_api
