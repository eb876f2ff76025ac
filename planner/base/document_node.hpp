#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/document.hpp"
#include "base/messages.hpp"
#include "base/spellings.hpp"
#include "memplan/basics.hpp"

namespace memplan {

/// What a node belongs to, such as {"tensor", "x"}, for messages.
struct Owner {
  std::string_view noun;
  std::string_view name;
};

/// A value in a `Document`, which must outlive it. Asking for the wrong type throws an `Error`
/// with the file, the line, the owner and the key.
class Node {
 public:
  /// The document's root.
  explicit Node(const Document& document);

  [[nodiscard]] NodeKind kind() const { return entry().kind; }
  [[nodiscard]] std::uint32_t line() const { return document_->entries_[position_].line; }
  /// The key under which it, or the list that holds it, stands.
  [[nodiscard]] std::string_view key() const { return key_; }
  /// This node, with messages about it and its children naming `owner`.
  [[nodiscard]] Node owned_by(Owner owner) const;

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] std::uint32_t small_count() const;
  [[nodiscard]] Bytes bytes() const;
  [[nodiscard]] double amount() const;
  [[nodiscard]] bool truth() const;
  [[nodiscard]] TensorShape shape() const;

  template <class Enum>
  [[nodiscard]] Enum choice() const {
    if (const auto value = from_spelling<Enum>(lower_case(text()))) return *value;
    fail_unknown(spellings<Enum>);
  }

  /// A list's items. Nothing counts as an empty list, and a scalar as a list of one.
  [[nodiscard]] std::vector<Node> items() const;
  /// A map's values in the file's order, with "<<" merged in. A repeated key is an error.
  [[nodiscard]] std::vector<Node> members() const;

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  friend class Record;

  [[nodiscard]] const Document::Entry& entry() const;
  [[nodiscard]] std::vector<Node> children() const;
  void collect_members(std::vector<Node>& found, std::size_t depth) const;
  [[noreturn]] void fail_unknown(std::span<const std::string_view> known) const;

  template <class Parser>
  auto parse(Parser parser) const;

  const Document* document_;
  std::uint32_t position_ = 0;
  std::string_view key_;
  Owner owner_;
};

/// A map whose keys are fixed by a format.
class Record {
 public:
  explicit Record(const Node& map) : map_(map), members_(map.members()) {}

  /// This record, with messages naming it by its key "name", which it must have.
  [[nodiscard]] Record owned_by_name(std::string_view noun) &&;

  /// Throws for the first other key, and suggests the nearest.
  void allow_only(std::span<const std::string_view> known) const;

  /// A key with nothing after it counts as absent.
  [[nodiscard]] std::optional<Node> find(std::string_view key) const;
  /// Throws if the key is absent.
  [[nodiscard]] Node operator[](std::string_view key) const;
  [[nodiscard]] bool has_key(std::string_view key) const;

  // These are empty when the key is absent.
  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] std::vector<Node> items(std::string_view key) const;
  [[nodiscard]] std::vector<Node> members(std::string_view key) const;

 private:
  Node map_;
  std::vector<Node> members_;
};

}  // namespace memplan
