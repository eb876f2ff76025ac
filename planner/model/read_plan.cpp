#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "base/document_node.hpp"
#include "base/json.hpp"
#include "base/name_index.hpp"
#include "model/addresses.hpp"
#include "model/gap_text.hpp"
#include "model/plan_data.hpp"
#include "model/plan_json.hpp"
#include "model/spellings.hpp"
#include "symbolic/domain.hpp"

namespace memplan {
namespace {

Bytes read_alignment(const Node& node) {
  const Bytes alignment = node.count();
  if (!std::has_single_bit(alignment) || alignment > max_alignment) {
    node.fail(fmt::format("{} is not a valid alignment; use a power of two up to {}", alignment,
                          human_bytes(max_alignment)));
  }
  return alignment;
}

Placement read_placement(const Record& record) {
  Placement tensor{.name = std::string(record["name"].text()),
                   .bytes = record["bytes"].count(),
                   .offset = record["offset"].count()};
  if (const auto lower = record.find("lower")) tensor.lower = lower->integer();
  if (const auto upper = record.find("upper")) tensor.upper = upper->integer();
  if (const auto role = record.find("role")) tensor.role = role->choice<Role>();
  return tensor;
}

struct PendingAlias {
  Alias alias;
  Node base;
  /// Which instance of that name it is.
  std::optional<Node> index;
};

/// A part may be older than its whole, so only the other kinds must lead somewhere.
void refuse_alias_loops(const std::vector<Placement>& tensors,
                        const std::vector<PendingAlias>& aliases) {
  const auto leads_on = [](const Placement& tensor) {
    return tensor.alias != AliasKind::none && tensor.alias != AliasKind::slice;
  };
  // Each walk marks its path, and stops where an earlier walk has been.
  std::vector<const PendingAlias*> visitor(tensors.size());
  for (const PendingAlias& start : aliases) {
    std::size_t at = start.alias.tensor;
    while (visitor[at] == nullptr && leads_on(tensors[at])) {
      visitor[at] = &start;
      at = tensors[at].alias_of;
    }
    if (visitor[at] == &start) start.base.fail("the aliases form a loop; plan the graph again");
  }
}

void link_aliases(PlannedGraph& graph, const std::vector<PendingAlias>& aliases) {
  if (aliases.empty()) return;
  const std::vector<Placement>& tensors = graph.tensors;
  NameIndex names(tensors.size());
  for (std::size_t i = 0; i < tensors.size(); ++i) names.add(tensors[i].name, i);
  for (const auto& [alias, name, index] : aliases) {
    const auto base = index ? index->small_count() : names.find(name.text());
    if (index && (*base >= tensors.size() || tensors[*base].name != name.text())) {
      index->fail("that is not the tensor that 'alias_of' names; plan the graph again");
    }
    if (!base) {
      name.fail(fmt::format("the plan has no tensor {}; plan the graph again", quote(name.text())));
    }
    add_alias(graph, {alias.tensor, alias.kind, *base, alias.lead});
  }
  refuse_alias_loops(tensors, aliases);
}

PendingAlias read_alias(const Record& record, std::uint32_t tensor, std::uint64_t version) {
  // Another tool may not say which kind. To `run`, a view claims the least: nothing is written.
  PendingAlias pending{{tensor, AliasKind::view}, record["alias_of"]};
  if (version > 1) pending.index = record.find("alias_index");
  const auto kind = record.find("alias");
  if (!kind) return pending;
  pending.alias.kind = kind->choice<AliasKind>();
  if (pending.alias.kind == AliasKind::overlap) pending.alias.lead = record["lead"].count();
  if (version == 1 && pending.alias.kind > AliasKind::in_place) {
    kind->fail("a plan with slices or overlaps has version 2; correct its 'version'");
  }
  return pending;
}

void read_other_aliases(const Record& record, std::uint32_t tensor,
                        std::vector<PendingAlias>& aliases) {
  for (const Node& item : record.items("other_aliases")) {
    aliases.push_back(read_alias(Record(item), tensor, plan_format_version));
    if (aliases.back().alias.kind > AliasKind::view) continue;
    item.fail("this needs an 'alias' that is not a view; plan the graph again");
  }
}

void read_gaps(const Node& text, PlannedGraph& graph) {
  const Placement& tensor = graph.tensors.back();
  std::vector<Gap> gaps;
  try {
    gaps = parse_gaps(text.text(), static_cast<std::uint32_t>(graph.tensors.size() - 1));
  } catch (const Error& error) {
    text.fail(error.what());
  }
  std::ranges::sort(gaps, {}, [](const Gap& gap) { return std::pair(gap.lower, gap.upper); });
  Time since = tensor.lower;
  for (const Gap& gap : gaps) {
    if (gap.lower < since || gap.upper < gap.lower || tensor.upper < gap.upper ||
        gap.end < gap.begin || tensor.bytes < gap.end) {
      text.fail(
          "the gaps overlap each other, or lie outside its lifetime or its bytes; plan the table "
          "again");
    }
    since = gap.upper;
    graph.gaps.push_back(gap);
  }
}

void read_tensors(const Node& list, std::uint64_t version, PlannedGraph& graph) {
  std::vector<PendingAlias> aliases;
  const std::vector<Node> items = list.items();
  graph.tensors.reserve(items.size());
  for (const Node& item : items) {
    const Record record = Record(item).owned_by_name("tensor");
    const auto index = static_cast<std::uint32_t>(graph.tensors.size());
    if (record.find("alias_of")) {
      aliases.push_back(read_alias(record, index, version));
    } else if (const auto kind = record.find("alias");
               kind && kind->choice<AliasKind>() != AliasKind::none) {
      kind->fail("it does not say whose bytes it shares; add 'alias_of'");
    }
    graph.tensors.push_back(read_placement(record));
    if (version == 1) continue;
    read_other_aliases(record, index, aliases);
    if (const auto gaps = record.find("gaps")) read_gaps(*gaps, graph);
  }
  link_aliases(graph, aliases);
}

std::uint32_t read_index(const Node& node, std::size_t count, std::string_view noun) {
  if (node.small_count() < count) return node.small_count();
  node.fail(fmt::format("there is no {} {}; plan the graph again", noun, node.small_count()));
}

Step read_step(const Record& record, std::size_t tensor_count) {
  const auto indices = [&](std::string_view key) {
    std::vector<std::uint32_t> result;
    for (const Node& item : record.items(key))
      result.push_back(read_index(item, tensor_count, "tensor"));
    return result;
  };
  const auto stream = record.find("stream");
  return {record.text("name"), record.text("type"), indices("in"),
          indices("out"),      indices("updates"),  stream ? stream->small_count() : 0};
}

/// The steps in the graph's order, or none if they do not match it: judging that is for `verify`.
/// Only from version 2 on may an operator have several.
std::vector<Step> read_steps(const std::vector<Node>& items, const PlannedGraph& graph,
                             bool are_by_position) {
  std::vector<Step> steps;
  if (are_by_position) {
    for (const Node& item : items) steps.push_back(read_step(Record(item), graph.tensors.size()));
    return steps;
  }
  std::unordered_map<std::uint32_t, Step> by_operator;
  for (const Node& item : items) {
    const Record record(item);
    by_operator[record["op"].small_count()] = read_step(record, graph.tensors.size());
  }
  for (const std::uint32_t op : graph.order) {
    auto step = by_operator.extract(op);
    if (step.empty()) return {};
    steps.push_back(std::move(step.mapped()));
  }
  if (!by_operator.empty()) return {};
  return steps;
}

bool follow_order(const std::vector<Node>& steps, const std::vector<std::uint32_t>& order) {
  const auto operator_of = [](const Node& step) { return Record(step)["op"].small_count(); };
  return steps.empty() || std::ranges::equal(steps, order, {}, operator_of);
}

/// Version 1 names a step by its operator, and later ones by its position.
void read_waits(const std::vector<Node>& items, std::uint64_t version, PlannedGraph& graph,
                StoredGraph& stored) {
  if (items.empty() || (graph.steps.empty() && !stored.steps_follow_order)) return;
  if (graph.steps.empty()) stored.waits.resize(graph.order.size());
  std::unordered_map<std::uint32_t, std::uint32_t> positions;
  for (std::uint32_t i = 0; i < graph.order.size(); ++i)
    positions[version == 1 ? graph.order[i] : i] = i;
  const auto position_of = [&](const Node& op) {
    const auto found = positions.find(op.small_count());
    if (found == positions.end()) {
      op.fail("that operator is not in the order; plan the graph again");
    }
    return found->second;
  };
  for (const Node& item : items) {
    const Record wait(item);
    const std::uint32_t waiter = position_of(wait["op"]);
    auto& waits = graph.steps.empty() ? stored.waits[waiter] : graph.steps[waiter].waits;
    waits.push_back(position_of(wait["after"]));
  }
}

std::vector<std::string> texts_of(const std::vector<Node>& items) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const Node& item : items) texts.emplace_back(item.text());
  return texts;
}

TensorShapes read_shapes(const Record& record) {
  TensorShapes shapes;
  for (const Node& shape : record.members("shapes")) shapes.emplace(shape.key(), shape.shape());
  return shapes;
}

void read_options(const Record& options, detail::PlanData& plan) {
  if (const auto alias = options.find("alias")) plan.aliasing = alias->choice<Aliasing>();
  if (const auto inputs = options.find("inputs")) plan.input_policy = inputs->choice<InputPolicy>();
  if (const auto order = options.find("order")) plan.order = order->choice<OrderPolicy>();
  plan.ignores_gaps = options.text("gaps") == "ignored";
  LoadRecord& loaded = plan.loaded_with;
  loaded.shapes = read_shapes(options);
  loaded.external = texts_of(options.items("external"));
  loaded.slices = options.text("slices") == "true";
  loaded.overlap_ops = texts_of(options.items("overlap_ops"));
  if (const auto unit = options.find("overlap_by")) loaded.overlap_by = unit->choice<OverlapUnit>();
  loaded.gaps = options.text("gaps") == "used";
  loaded.ties = texts_of(options.items("ties"));
  if (const auto dynamic = options.find("dynamic"))
    loaded.dynamic = dynamic->choice<DynamicPolicy>();
  if (const auto types = options.find("inplace_ops")) {
    loaded.in_place_ops = texts_of(types->items());
  }
}

/// Another tool's plan may give only its cost.
std::optional<Recomputation> read_costs(const Record& plan) {
  const auto cost = plan.find("extra_cost_percent");
  if (!cost) return std::nullopt;
  Recomputation paid{.extra_cost_percent = cost->amount()};
  if (const auto bound = plan.find("extra_cost_bound")) paid.extra_cost_bound = bound->amount();
  if (const auto basis = plan.find("cost_basis")) paid.cost_basis = basis->choice<CostBasis>();
  if (const auto bytes = plan.find("bytes_without_reruns")) paid.bytes_without = bytes->count();
  for (const Node& item : plan.items("bound_curve")) {
    const Record point(item);
    paid.bound_curve.push_back(
        {point["arena_bytes"].count(), point["extra_cost_percent"].amount()});
  }
  if (const auto options = plan.find("options")) {
    const Record asked(*options);
    if (const auto capacity = asked.find("capacity")) paid.capacity = capacity->count();
    if (const auto most = asked.find("max_extra_cost")) paid.max_extra_cost = most->amount();
  }
  return paid;
}

DimDomain read_domain(const Node& node, const Dims& constants) {
  const Record record(node);
  DimDomain domain{.where = texts_of(record.items("where"))};
  for (const Node& range : record.members("ranges")) {
    const std::vector<Node> ends = range.items();
    if (ends.size() != 2) range.fail("a range has two ends, as in [1, 2048]; plan the graph again");
    domain.ranges.emplace(range.key(), DimRange{ends[0].count(), ends[1].count()});
  }
  for (const Node& dim : record.members("derived")) domain.derived.emplace(dim.key(), dim.text());
  try {
    symbolic::check_domain(domain, constants);
  } catch (const Error& error) {
    node.fail(fmt::format("its dimensions are damaged, so plan the graph again: {}", error.what()));
  }
  return domain;
}

void read_sizes(const std::vector<Node>& tensors, PlannedGraph& graph) {
  for (std::uint32_t i = 0; i < tensors.size(); ++i) {
    const Record tensor(tensors[i]);
    if (tensor.text("bounded") == "true") graph.bounded.push_back(i);
    const auto size = tensor.find("size");
    if (!size) continue;
    graph.sizes.resize(tensors.size());
    graph.sizes[i] = size->text();
  }
}

void read_conflicts(const std::vector<Node>& tensors, PlannedGraph& graph) {
  std::optional<NameIndex> names;
  for (std::uint32_t i = 0; i < tensors.size(); ++i) {
    const auto listed = Record(tensors[i]).find("conflicts");
    if (!listed) continue;
    if (!names) {
      names.emplace(tensors.size());
      for (std::size_t each = 0; each < tensors.size(); ++each)
        names->add(graph.tensors[each].name, each);
    }
    const auto add = [&](std::string_view name) {
      const std::optional<std::uint32_t> other = names->find(name);
      if (!other)
        listed->fail(fmt::format("the plan has no tensor {}; plan the table again", quote(name)));
      if (other != i) graph.conflicts.push_back({i, other.value_or(i)});
    };
    if (listed->kind() == NodeKind::list) {
      std::ranges::for_each(listed->items(), add, &Node::text);
    } else {
      std::ranges::for_each(words_of(listed->text()), add);
    }
  }
  std::ranges::sort(graph.conflicts);
}

void read_tensors_memories(const std::vector<Node>& tensors,
                           std::span<const PlannedMemory> memories, PlannedGraph& graph) {
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const Record tensor(tensors[i]);
    if (memories.size() < 2 && !tensor.has_key("memory")) continue;
    const Node name = tensor["memory"];
    const std::optional<std::size_t> index = find_memory(memories, name.text());
    if (!index)
      name.fail(
          fmt::format("the plan has no memory {}; list it under 'memories'", quote(name.text())));
    graph.tensors[i].memory = static_cast<std::uint32_t>(index.value_or(0));
  }
}

void read_reserved(const Record& record, const std::string& memory, detail::PlanData& plan) {
  for (const Node& item : record.items("reserved")) {
    const Record range(item);
    plan.reserved.push_back({memory, range["offset"].count(), range["bytes"].count()});
  }
}

void read_memories(const Record& record, detail::PlanData& plan) {
  for (const Node& item : record.items("memories")) {
    const Record given(item);
    PlannedMemory memory{std::string(given["name"].text()), given["arena_bytes"].count(),
                         plan.alignment};
    if (const auto alignment = given.find("alignment"))
      memory.alignment = read_alignment(*alignment);
    const auto base = given.find("base_alignment");
    memory.base_alignment =
        base ? read_alignment(*base) : std::max(memory.alignment, plan.base_alignment);
    if (const auto capacity = given.find("capacity")) memory.capacity = capacity->count();
    if (memory.name.empty() || find_memory<PlannedMemory>(plan.memories, memory.name)) {
      item.fail("each memory needs a name of its own; plan again");
    }
    if (plan.memories.size() == max_memories || memory.arena_bytes > max_memory_bytes) {
      item.fail(fmt::format("this passes the limit of {} memories of {} each", max_memories,
                            human_bytes(max_memory_bytes)));
    }
    read_reserved(given, memory.name, plan);
    plan.memories.push_back(std::move(memory));
  }
  const auto traffic = record.find("traffic");
  if (!traffic || plan.memories.empty()) return;
  const auto bound = record.find("traffic_bound");
  plan.traffic = {traffic->count(), bound ? bound->count() : 0, plan.status == "optimal"};
}

void read_ties(const Record& record, PlannedGraph& graph) {
  const auto tensor = [&](const Node& node) {
    return read_index(node, graph.tensors.size(), "tensor");
  };
  for (const Node& item : record.items("tied")) {
    const Record tied(item);
    graph.tied.push_back({tensor(tied["tensor"]), std::string(tied["home"].text())});
  }
  for (const Node& item : record.items("copies")) {
    const Record copy(item);
    graph.copies.push_back({tensor(copy["from"]), tensor(copy["to"]),
                            read_index(copy["after"], graph.steps.size(), "step at position")});
  }
}

PlannedGraph read_graph(const Node& node, std::uint64_t version,
                        std::span<const PlannedMemory> memories, StoredGraph& stored) {
  const Record record(node);
  PlannedGraph graph{.name = record.text("name"),
                     .fingerprint = record.text("fingerprint"),
                     .shapes = read_shapes(record),
                     .signature = record.text("signature")};
  for (const Node& dim : record.members("dims")) graph.dims.emplace(dim.key(), dim.count());
  for (const Node& index : record.items("order")) graph.order.push_back(index.small_count());
  if (const auto external = record.find("external_bytes")) graph.external_bytes = external->count();
  graph.dynamic = texts_of(record.items("dynamic"));
  read_tensors(record["tensors"], version, graph);
  const std::vector<Node> steps = record.items("steps");
  stored.steps_follow_order = follow_order(steps, graph.order);
  graph.steps = read_steps(steps, graph, version > 1 && stored.steps_follow_order);
  read_waits(record.items("waits"), version, graph, stored);
  if (version > 1) {
    graph.domain = read_domain(node, graph.dims);
    const std::vector<Node> tensors = record["tensors"].items();
    read_sizes(tensors, graph);
    read_conflicts(tensors, graph);
    read_tensors_memories(tensors, memories, graph);
    read_ties(record, graph);
  }
  return graph;
}

void check_format(const Node& root, const Record& record) {
  if (record.text("format") != plan_format_name) {
    root.fail(
        R"(this is not a plan, as it lacks "format": "memplan"; make one with 'memplan plan')");
  }
  const Node version = record["version"];
  if (version.count() == 0 || version.count() > plan_format_version) {
    version.fail(fmt::format(
        "this release reads plans of versions 1 and 2, not {}; upgrade memplan", version.count()));
  }
}

}  // namespace

Plan read_plan(const Document& document) {
  const Node root(document);
  const Record record(root);
  check_format(root, record);

  detail::PlanData plan{.strategy = record.text("strategy"),
                        .arena_bytes = record["arena_bytes"].count(),
                        .alignment = read_alignment(record["alignment"])};
  if (const auto bound = record.find("lower_bound")) plan.lower_bound = bound->count();
  const auto base_alignment = record.find("base_alignment");
  plan.base_alignment = base_alignment ? read_alignment(*base_alignment) : plan.alignment;
  plan.states_base_alignment = base_alignment.has_value();
  if (record.find("status")) plan.status = record.text("status");
  if (const auto options = record.find("options")) {
    read_options(Record(*options), plan);
    read_reserved(Record(*options), "", plan);
  }
  if (record["version"].count() > 1) {
    plan.recomputation = read_costs(record);
    read_memories(record, plan);
  }
  for (const Node& graph : record["graphs"].items()) {
    plan.graphs.push_back(
        read_graph(graph, record["version"].count(), plan.memories, plan.stored.emplace_back()));
  }
  if (plan.graphs.empty()) record["graphs"].fail("the list is empty; plan the graph again");
  return Plan(std::move(plan));
}

Plan parse_plan(std::string json) {
  return read_plan(read_json(InputFile::in_memory({}, std::move(json))));
}

Plan load_plan(const std::filesystem::path& path) { return read_plan(read_json(path)); }

}  // namespace memplan
