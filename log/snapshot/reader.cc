#include "log/snapshot/reader.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "log/snapshot/number_rows.h"
#include "profiler/io/json.h"
#include "profiler/io/json_scanner.h"
#include "tickvm/status_macros.h"

namespace tickvm::snapshot {
namespace {

using exporter::ArrayOf;
using exporter::JsonValue;
using exporter::MemberOf;

constexpr uint64_t kMaxRowCount = UINT32_MAX - 1;
constexpr uint64_t kMaxNodeBytes = uint64_t{1} << 40;
// The header's counts are believed, and room is made for them, once this many rows have come.
constexpr size_t kRowsBeforeReserving = 1 << 16;

constexpr std::pair<std::string_view, NodeKind> kNodeKindNames[] = {
    {"array", NodeKind::kArray},
    {"string", NodeKind::kString},
    {"concatenated string", NodeKind::kJoinedString},
    {"sliced string", NodeKind::kJoinedString},
    {"object", NodeKind::kObject},
    {"code", NodeKind::kCode},
    {"closure", NodeKind::kClosure},
    {"regexp", NodeKind::kRegExp},
    {"number", NodeKind::kNumber},
    {"native", NodeKind::kNative},
    {"synthetic", NodeKind::kSynthetic},
    {"symbol", NodeKind::kSymbol},
    {"bigint", NodeKind::kBigInt},
    {"object shape", NodeKind::kShape}};
constexpr std::pair<std::string_view, EdgeKind> kEdgeKindNames[] = {
    {"context", EdgeKind::kVariable},  {"element", EdgeKind::kElement},
    {"property", EdgeKind::kProperty}, {"internal", EdgeKind::kInternal},
    {"shortcut", EdgeKind::kShortcut}, {"weak", EdgeKind::kWeak}};

absl::Status BadSnapshot(const auto&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

absl::StatusOr<size_t> ColumnOf(const JsonValue& meta, const char* list, const char* name) {
  size_t column = 0;
  for (const JsonValue& field : ArrayOf(meta, list)) {
    if (exporter::StringOf(field) == name) return column;
    ++column;
  }
  return BadSnapshot("its header's ", list, " lack \"", name, "\"");
}

// What each number in the column "type" means. A type that is not known here counts as hidden.
template <typename Kind, size_t count>
std::vector<Kind> KindsOf(const JsonValue& meta, const char* list, size_t column,
                          const std::pair<std::string_view, Kind> (&known)[count]) {
  std::vector<Kind> kinds;
  const JsonValue::ConstArray columns = ArrayOf(meta, list);
  if (column >= columns.Size() || !columns[column].IsArray()) return kinds;
  for (const JsonValue& name : columns[column].GetArray()) {
    kinds.push_back(Kind::kHidden);
    for (const auto& [text, kind] : known) {
      if (text == exporter::StringOf(name)) kinds.back() = kind;
    }
  }
  return kinds;
}

class GraphReader {
 public:
  explicit GraphReader(InputFile& input) : input_(input), scanner_(input) {}

  absl::StatusOr<Graph> Read() {
    TICKVM_TRY(scanner_.ForEachMember([this](const std::string& key) { return ReadMember(key); }));
    if (scanner_.Peek()) return scanner_.Expected("the end of the file");
    TICKVM_TRY(input_.status());
    TICKVM_TRY(CheckCounts());
    TICKVM_TRY(KeepStrongEdges());
    return std::move(graph_);
  }

 private:
  struct NodeColumns {
    size_t width = 0, type = 0, name = 0, id = 0, bytes = 0, edge_count = 0;
  };
  struct EdgeColumns {
    size_t width = 0, type = 0, name = 0, target = 0;
  };

  absl::Status ReadMember(const std::string& key) {
    if (key == "snapshot") return ReadHeader();
    if (node_.width == 0) return BadSnapshot("it does not begin with its header");
    if (key == "nodes") {
      return ReadNumberRows(input_, scanner_, node_.width,
                            [this](auto rows) { return AddNodes(rows); });
    }
    if (key == "edges") {
      return ReadNumberRows(input_, scanner_, edge_.width,
                            [this](auto rows) { return AddEdges(rows); });
    }
    if (key == "strings") return scanner_.ForEachElement([this] { return AddString(); });
    return scanner_.SkipValue();
  }

  absl::Status ReadHeader() {
    TICKVM_TRY(scanner_.TakeValue());
    rapidjson::Document header;
    TICKVM_TRY(exporter::ParseJson(scanner_.value(), header, scanner_.value_offset()));
    const JsonValue& meta = MemberOf(header, "meta");
    node_.width = ArrayOf(meta, "node_fields").Size();
    node_.type = TICKVM_TRY(ColumnOf(meta, "node_fields", "type"));
    node_.name = TICKVM_TRY(ColumnOf(meta, "node_fields", "name"));
    node_.id = TICKVM_TRY(ColumnOf(meta, "node_fields", "id"));
    node_.bytes = TICKVM_TRY(ColumnOf(meta, "node_fields", "self_size"));
    node_.edge_count = TICKVM_TRY(ColumnOf(meta, "node_fields", "edge_count"));
    edge_.width = ArrayOf(meta, "edge_fields").Size();
    edge_.type = TICKVM_TRY(ColumnOf(meta, "edge_fields", "type"));
    edge_.name = TICKVM_TRY(ColumnOf(meta, "edge_fields", "name_or_index"));
    edge_.target = TICKVM_TRY(ColumnOf(meta, "edge_fields", "to_node"));
    node_kinds_ = KindsOf(meta, "node_types", node_.type, kNodeKindNames);
    edge_kinds_ = KindsOf(meta, "edge_types", edge_.type, kEdgeKindNames);
    stated_nodes_ = exporter::IntegerOf(MemberOf(header, "node_count")).value_or(0);
    stated_edges_ = exporter::IntegerOf(MemberOf(header, "edge_count")).value_or(0);
    if (std::max(stated_nodes_, stated_edges_) > kMaxRowCount) return TooManyRows();
    return absl::OkStatus();
  }

  static absl::Status TooManyRows() {
    return BadSnapshot("its count of nodes or edges is not from 0 to ", kMaxRowCount);
  }

  absl::Status AddNodes(std::span<const uint64_t> rows) {
    Nodes& nodes = graph_.nodes;
    std::vector<uint32_t>& starts = graph_.edges.starts;
    if (nodes.size() + uint64_t{rows.size() / node_.width} > kMaxRowCount) return TooManyRows();
    if (nodes.size() > kRowsBeforeReserving) {
      nodes.Reserve(stated_nodes_);
      starts.reserve(stated_nodes_ + 1);
    }
    for (; !rows.empty(); rows = rows.subspan(node_.width)) {
      if (rows[node_.type] >= node_kinds_.size()) {
        return BadSnapshot("node ", nodes.size(), " has a type that the header does not list");
      }
      if (rows[node_.bytes] > kMaxNodeBytes) {
        return BadSnapshot("node ", nodes.size(), " is larger than the limit of 1 TiB");
      }
      const uint64_t edges_end = starts.back() + rows[node_.edge_count];
      if (edges_end > kMaxRowCount) return TooManyRows();
      starts.push_back(edges_end);
      nodes.Add({node_kinds_[rows[node_.type]], NameOf(rows[node_.name])}, rows[node_.id],
                rows[node_.bytes]);
    }
    return absl::OkStatus();
  }

  absl::Status AddEdges(std::span<const uint64_t> rows) {
    Edges& edges = graph_.edges;
    if (edges.targets.size() > kRowsBeforeReserving) {
      edges.targets.reserve(stated_edges_);
      edges.labels.reserve(stated_edges_);
    }
    const double nodes_per_number = 1.0 / static_cast<double>(node_.width);
    for (; !rows.empty(); rows = rows.subspan(edge_.width)) {
      if (rows[edge_.type] >= edge_kinds_.size()) {
        return BadSnapshot("edge ", edges.targets.size(),
                           " has a type that the header does not list");
      }
      // Quicker than dividing, and checked by multiplying back.
      const auto target =
          static_cast<uint64_t>((static_cast<double>(rows[edge_.target]) + 0.5) * nodes_per_number);
      const bool is_node = target < kNoNode && target * node_.width == rows[edge_.target];
      edges.targets.push_back(is_node ? target : kNoNode);
      edges.labels.push_back({edge_kinds_[rows[edge_.type]], NameOf(rows[edge_.name])});
    }
    return absl::OkStatus();
  }

  static uint32_t NameOf(uint64_t number) { return std::min<uint64_t>(number, kMaxName); }

  absl::Status AddString() {
    if (scanner_.Peek() != '"') return scanner_.Expected("a string");
    TICKVM_TRY(scanner_.TakeValue());
    StringTable& strings = graph_.nodes.strings;
    if (strings.size() == kMaxName) return BadSnapshot("it has over ", kMaxName, " strings");
    NoteWeakMapPair(scanner_.value(), strings.size());
    strings.Add(scanner_.value());
    return absl::OkStatus();
  }

  // V8 gives a WeakMap's value two strong edges, from the key and from the table, though the table
  // alone keeps nothing alive. The format marks them only by their name.
  void NoteWeakMapPair(std::string_view json, uint32_t index) {
    constexpr std::string_view kBeforeId = " pair in WeakMap (table @";
    const size_t at = json.ends_with(")\"") ? json.rfind(kBeforeId) : json.npos;
    if (at == json.npos) return;
    uint32_t table_id = 0;
    std::from_chars(json.data() + at + kBeforeId.size(), json.data() + json.size(), table_id);
    weak_table_ids_.insert(table_id);
    table_ids_by_name_[index] = table_id;
  }

  absl::Status CheckCounts() const {
    const auto& [nodes, edges] = graph_;
    if (nodes.size() == 0) return BadSnapshot("it has no nodes");
    if (stated_nodes_ != 0 && stated_nodes_ != nodes.size()) {
      return BadSnapshot("its header counts ", stated_nodes_, " nodes, but it lists ",
                         nodes.size());
    }
    if (edges.starts.back() != edges.targets.size()) {
      return BadSnapshot("its nodes have ", edges.starts.back(), " edges, but it lists ",
                         edges.targets.size());
    }
    return absl::OkStatus();
  }

  bool IsPairOfTable(EdgeLabel label, uint32_t table_id) const {
    if (label.kind != EdgeKind::kInternal) return false;
    const auto pair = table_ids_by_name_.find(uint32_t{label.name});
    return pair != table_ids_by_name_.end() && pair->second == table_id;
  }

  // Checks all the names and targets on the way.
  absl::Status KeepStrongEdges() {
    auto& [nodes, edges] = graph_;
    const size_t string_count = nodes.strings.size();
    uint32_t kept = 0;
    uint32_t edge = 0;
    for (NodeIndex node = 0; node < nodes.size(); ++node) {
      if (nodes.labels[node].name >= string_count) {
        return BadSnapshot("the name of node ", node, " is not among its strings");
      }
      const bool is_weak_table = weak_table_ids_.contains(nodes.ids[node]);
      for (; edge < edges.starts[node + 1]; ++edge) {
        const EdgeLabel label = edges.labels[edge];
        if (edges.targets[edge] >= nodes.size())
          return BadSnapshot("edge ", edge, " leads to no node");
        // A shortcut repeats a longer path, but the root's lead to the global objects.
        if (label.kind == EdgeKind::kWeak ||
            (label.kind == EdgeKind::kShortcut && node != kRootNode) ||
            (is_weak_table && IsPairOfTable(label, nodes.ids[node]))) {
          continue;
        }
        if (!HasIndex(label) && label.name >= string_count) {
          return BadSnapshot("the name of edge ", edge, " is not among its strings");
        }
        edges.targets[kept] = edges.targets[edge];
        edges.labels[kept++] = label;
      }
      edges.starts[node + 1] = kept;
    }
    edges.targets.resize(kept);
    edges.labels.resize(kept);
    return absl::OkStatus();
  }

  InputFile& input_;
  exporter::JsonScanner scanner_;
  NodeColumns node_;
  EdgeColumns edge_;
  std::vector<NodeKind> node_kinds_;
  std::vector<EdgeKind> edge_kinds_;
  uint64_t stated_nodes_ = 0;
  uint64_t stated_edges_ = 0;
  absl::flat_hash_set<uint32_t> weak_table_ids_;
  absl::flat_hash_map<uint32_t, uint32_t> table_ids_by_name_;
  Graph graph_;
};

}  // namespace

bool HoldsSnapshot(const InputFile& input) {
  std::string_view text = input.Peek();
  for (const std::string_view token : {"{", "\"snapshot\""}) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with(token)) return false;
    text.remove_prefix(token.size());
  }
  return true;
}

absl::StatusOr<Graph> ReadGraph(InputFile& input) {
  absl::StatusOr<Graph> graph = GraphReader(input).Read();
  if (graph.ok() || graph.status() == input.status()) return graph;
  const char* const what =
      absl::IsDataLoss(graph.status())
          ? ": the heap snapshot is cut short, so no size in it would be true: "
          : ": bad heap snapshot: ";
  return absl::Status(graph.status().code(),
                      absl::StrCat(input.name(), what, graph.status().message()));
}

}  // namespace tickvm::snapshot
