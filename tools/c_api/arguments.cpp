#include "c_api/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

namespace memplan::c_api {
namespace {

constexpr std::size_t tag_bytes = sizeof(std::uint64_t);

/// Far more than any struct will need. A larger tag was never set.
constexpr std::size_t largest_struct = 4096;

}  // namespace

void refuse(std::string_view name, std::string_view problem) {
  throw Error(fmt::format("'{}' {}", name, problem));
}

void check_array(const void* first, std::uint64_t count, std::string_view name) {
  if (first == nullptr && count > 0) {
    refuse(name, fmt::format("is null, but its count is {}; pass the array, or 0", count));
  }
  if (count > std::numeric_limits<std::uint32_t>::max()) {
    refuse(name,
           fmt::format("has a count of {}, which does not fit in 32 bits; correct it", count));
  }
}

void check_below(std::uint64_t value, std::uint64_t limit, std::string_view name) {
  if (value >= limit) refuse(name, fmt::format("is {}; it must be less than {}", value, limit));
}

std::vector<std::string> texts_of(const char* const* first, std::uint64_t count,
                                  std::string_view name) {
  std::vector<std::string> texts;
  for (const char* given : array(first, count, name)) texts.push_back(text(given));
  return texts;
}

std::string_view bytes_of(const void* data, std::uint64_t size) {
  if (size == 0) return {};
  return {&required(static_cast<const char*>(data), "data"), size};
}

InputFile file_in_memory(const char* name, const void* data, std::uint64_t size) {
  return InputFile::in_memory(required_text(name, "name"), std::string(bytes_of(data, size)));
}

std::size_t checked_struct_size(const void* tagged, std::string_view name) {
  std::uint64_t size = 0;
  std::memcpy(&size, &required(static_cast<const std::byte*>(tagged), name), tag_bytes);
  // The tag alone is no struct, but is what `sizeof` gives for a pointer to one.
  if (size <= tag_bytes || size > largest_struct || size % alignof(memplan_plan_info) != 0) {
    refuse(name, fmt::format("has a struct_size of {}; set it to the struct's sizeof", size));
  }
  return size;
}

void read_tagged(const void* theirs, std::span<std::byte> ours, std::string_view name) {
  const std::span given(static_cast<const std::byte*>(theirs), checked_struct_size(theirs, name));
  const std::size_t known = std::min(given.size(), ours.size());
  const auto is_set = [](std::byte byte) { return byte != std::byte{}; };
  if (std::ranges::any_of(given.subspan(known), is_set)) {
    refuse(name, "sets a field that this release of memplan lacks; leave it zero, or upgrade");
  }
  std::ranges::copy(given.first(known), ours.begin());
}

void write_tagged(std::span<const std::byte> ours, void* theirs, std::string_view name) {
  const std::span wanted(static_cast<std::byte*>(theirs), checked_struct_size(theirs, name));
  const std::size_t known = std::min(wanted.size(), ours.size());
  std::ranges::copy(ours.first(known).subspan(tag_bytes), wanted.subspan(tag_bytes).begin());
  std::ranges::fill(wanted.subspan(known), std::byte{});
}

Dims dims_of(const memplan_dim* first, std::uint64_t count) {
  Dims dims;
  for (const memplan_dim& dim : array(first, count, "dims")) {
    add_once(dims, dim.name, dim.value, "dims");
  }
  return dims;
}

}  // namespace memplan::c_api
