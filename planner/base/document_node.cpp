#include "base/document_node.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <unordered_set>

#include "base/limits.hpp"
#include "base/numbers.hpp"

namespace memplan {
namespace {

void refuse_repeated_keys(std::span<const Node> members) {
  std::vector<const Node*> sorted;
  sorted.reserve(members.size());
  for (const Node& member : members) sorted.push_back(&member);
  std::ranges::sort(sorted, {}, [](const Node* node) { return std::pair(node->key(), node); });
  const auto twin = std::ranges::adjacent_find(sorted, {}, &Node::key);
  if (twin != sorted.end()) {
    twin[1]->fail(fmt::format("the key is given twice, first on line {}; remove or rename one",
                              twin[0]->line()));
  }
}

}  // namespace

Node::Node(const Document& document) : document_(&document) {
  if (document.empty() || kind() == NodeKind::null) {
    fail_at({document.source()}, "the file is empty; check that it was saved");
  }
}

const Document::Entry& Node::entry() const {
  const Document::Entry& own = document_->entries_[position_];
  return own.kind == NodeKind::alias ? document_->entries_[own.detail] : own;
}

Node Node::owned_by(Owner owner) const {
  Node result = *this;
  result.owner_ = owner;
  result.key_ = {};
  return result;
}

std::string_view Node::text() const {
  const Document::Entry& scalar = entry();
  if (scalar.kind == NodeKind::null) {
    fail("a value is missing; add it, or put quotes around a name such as null or ~");
  }
  if (scalar.kind != NodeKind::scalar) fail("expected a single value, not a list or a map");
  return std::string_view(document_->text_).substr(scalar.detail, scalar.end - scalar.detail);
}

template <class Parser>
auto Node::parse(Parser parser) const {
  const std::string_view number = text();
  if (number.size() > 1 && number[0] == '0' && number[1] >= '0' && number[1] <= '9') {
    fail(fmt::format("{} is octal to some YAML readers; drop the leading zero", quote(number)));
  }
  try {
    return parser(number);
  } catch (const Error& error) {
    fail(error.what());
  }
}

std::int64_t Node::integer() const { return parse(parse_integer); }
std::uint64_t Node::count() const { return parse(parse_count); }
Bytes Node::bytes() const { return parse(parse_bytes); }
double Node::amount() const { return parse(parse_amount); }
bool Node::truth() const { return parse(parse_truth); }
TensorShape Node::shape() const { return parse(parse_shape); }

std::uint32_t Node::small_count() const {
  constexpr std::uint32_t limit = std::numeric_limits<std::uint32_t>::max();
  const std::uint64_t value = count();
  if (value > limit) fail(fmt::format("{} is too large; the limit is {}", value, limit));
  return static_cast<std::uint32_t>(value);
}

std::vector<Node> Node::children() const {
  const auto& entries = document_->entries_;
  const Document::Entry& own = entries[position_];
  const std::uint32_t container = own.kind == NodeKind::alias ? own.detail : position_;
  std::vector<Node> result;
  Node child = *this;
  child.position_ = container + 1;
  while (child.position_ < entries[container].end) {
    result.push_back(child);
    const Document::Entry& passed = entries[child.position_];
    const bool is_container = passed.kind == NodeKind::list || passed.kind == NodeKind::map;
    child.position_ = is_container ? passed.end : child.position_ + 1;
  }
  return result;
}

std::vector<Node> Node::items() const {
  if (kind() == NodeKind::null) return {};
  if (kind() == NodeKind::scalar) return {*this};
  if (kind() == NodeKind::map) fail("expected a list such as [a, b], not a map");
  return children();
}

std::vector<Node> Node::members() const {
  std::vector<Node> found;
  collect_members(found, 0);
  return found;
}

void Node::collect_members(std::vector<Node>& found, std::size_t depth) const {
  if (kind() == NodeKind::null) return;
  if (kind() != NodeKind::map) fail("expected a map such as {key: value}");
  if (depth == max_document_depth) {
    fail(fmt::format("merges nest deeper than the limit of {}; flatten them", depth));
  }
  const std::vector<Node> keys_and_values = children();
  std::vector<Node> merged;
  for (std::size_t i = 0; i + 1 < keys_and_values.size(); i += 2) {
    Node value = keys_and_values[i + 1];
    value.key_ = keys_and_values[i].text();
    if (value.key_ != "<<") {
      found.push_back(value);
    } else if (value.kind() == NodeKind::list) {
      std::ranges::copy(value.children(), std::back_inserter(merged));
    } else {
      merged.push_back(value);
    }
  }
  refuse_repeated_keys(found);
  if (merged.empty()) return;

  // The map's own keys win, then those of the earlier merges.
  std::unordered_set<std::string_view> taken;
  for (const Node& member : found) taken.insert(member.key_);
  for (const Node& other : merged) {
    std::vector<Node> inherited;
    other.collect_members(inherited, depth + 1);
    for (const Node& member : inherited) {
      if (taken.insert(member.key_).second) found.push_back(member);
    }
  }
}

void Node::fail(std::string_view problem) const {
  std::string context;
  if (!owner_.noun.empty()) context = fmt::format("{} {}: ", owner_.noun, quote(owner_.name));
  if (!key_.empty()) context += fmt::format("in {}: ", quote(key_));
  fail_at({document_->source(), line()}, context + std::string(problem), Code::malformed_file);
}

void Node::fail_unknown(std::span<const std::string_view> known) const {
  fail(fmt::format("unknown value {}; {}", quote(text()), suggestion(text(), known)));
}

Record Record::owned_by_name(std::string_view noun) && {
  const Owner owner{noun, (*this)["name"].text()};
  map_ = map_.owned_by(owner);
  for (Node& member : members_) member.owner_ = owner;
  return std::move(*this);
}

void Record::allow_only(std::span<const std::string_view> known) const {
  for (const Node& member : members_) {
    if (std::ranges::find(known, member.key()) == known.end()) {
      member.fail(fmt::format("unknown key; {}", suggestion(member.key(), known)));
    }
  }
}

std::optional<Node> Record::find(std::string_view key) const {
  const auto found = std::ranges::find(members_, key, &Node::key);
  if (found == members_.end() || found->kind() == NodeKind::null) return std::nullopt;
  return *found;
}

Node Record::operator[](std::string_view key) const {
  const auto found = std::ranges::find(members_, key, &Node::key);
  if (found == members_.end()) map_.fail(fmt::format("the key '{}' is missing; add it", key));
  return *found;
}

bool Record::has_key(std::string_view key) const {
  return std::ranges::find(members_, key, &Node::key) != members_.end();
}

std::string Record::text(std::string_view key) const {
  const auto node = find(key);
  return node ? std::string(node->text()) : std::string();
}

std::vector<Node> Record::items(std::string_view key) const {
  const auto node = find(key);
  return node ? node->items() : std::vector<Node>();
}

std::vector<Node> Record::members(std::string_view key) const {
  const auto node = find(key);
  return node ? node->members() : std::vector<Node>();
}

}  // namespace memplan
