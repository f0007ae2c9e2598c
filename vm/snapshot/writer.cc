#include "vm/snapshot/writer.h"

#include <array>
#include <charconv>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "profiler/io/json.h"
#include "vm/snapshot/cell_ids.h"
#include "vm/snapshot/heap_graph.h"

namespace tickvm::js::snapshot {
namespace {

constexpr std::string_view kSnapshotMeta =
    R"({"node_fields":["type","name","id","self_size","edge_count","detachedness"],)"
    R"("node_types":[["hidden","array","string","object","code","closure","regexp","number",)"
    R"("native","synthetic","concatenated string","sliced string","symbol","bigint",)"
    R"("object shape"],"string","number","number","number","number"],)"
    R"("edge_fields":["type","name_or_index","to_node"],)"
    R"("edge_types":[["context","element","property","internal","hidden","shortcut","weak"],)"
    R"("string_or_number","node"],)"
    R"("trace_function_info_fields":["function_id","name","script_name","script_id","line",)"
    R"("column"],"trace_node_fields":["id","function_info_index","count","size","children"],)"
    R"("sample_fields":["timestamp_us","last_assigned_id"],)"
    R"("location_fields":["object_index","script_id","line","column"]})";
constexpr uint64_t kNodeFieldCount = 6;

// The first nodes are no cells: the root, "(GC roots)" under it, and under that one for each
// RootKind.
constexpr uint32_t kGcRootsNode = 1;
constexpr uint32_t kFirstRootKindNode = 2;
constexpr uint32_t kFirstCellNode = kFirstRootKindNode + kRootKindCount;
constexpr std::array<std::string_view, kRootKindCount> kRootKindNames = {
    "(Host roots)", "(Modules)", "(Pending jobs)", "(Stack roots)", "(VM roots)"};

// The inside of a JSON array of numbers. Most of the time goes here, and JsonWriter would take
// each digit by itself.
class NumberRows {
 public:
  explicit NumberRows(exporter::Output& out) : out_(out) {}

  void Add(auto... numbers) {
    constexpr size_t kMaxWidth = std::numeric_limits<uint64_t>::digits10 + 2;
    std::array<char, sizeof...(numbers) * kMaxWidth> row;
    char* end = row.data();
    const auto append = [&end](uint64_t number) {
      *end++ = ',';
      end = std::to_chars(end, end + kMaxWidth - 1, number).ptr;
    };
    (append(static_cast<uint64_t>(numbers)), ...);
    out_.Write({row.data() + std::exchange(is_first_, false), end});
    out_.Put('\n');
  }

 private:
  exporter::Output& out_;
  bool is_first_ = true;
};

class SnapshotWriter {
 public:
  SnapshotWriter(Isolate& vm, PropertyKey constructor_key, exporter::Output& out)
      : vm_(vm),
        out_(out),
        names_(constructor_key),
        graph_(vm, names_),
        node_count_(graph_.cells().Number(kFirstCellNode)),
        // As in V8, string 0 stands for no name. The heap's strings come next, and then the names.
        first_name_(graph_.strings().Number(1)) {}

  void Write() {
    exporter::JsonWriter json(out_);
    json.Object([&] {
      json.Object("snapshot", [&] {
        json.Field("meta", exporter::JsonWriter::Raw{kSnapshotMeta});
        json.Field("node_count", node_count_);
        json.Field("edge_count", EdgeCount());
        json.Field("trace_function_count", 0);
      });
      json.Array("nodes", [&] { WriteNodes(); });
      json.Array("edges", [&] { WriteEdges(); });
      for (const char* key : {"trace_function_infos", "trace_tree", "samples", "locations"}) {
        json.Array(key, [] {});
      }
      json.Array("strings", [&] {
        json.Value("<dummy>");
        graph_.strings().ForEach(
            [&](Cell* string) { json.Value(StartOfString(static_cast<String*>(string))); });
        for (const std::string& name : names_.texts()) json.Value(name);
      });
    });
  }

 private:
  static constexpr uint32_t kRootEdgeCount = 2;

  uint64_t EdgeCount() const {
    uint64_t count = kRootEdgeCount + kRootKindCount + graph_.edge_count();
    for (const std::vector<Cell*>& group : graph_.roots()) count += group.size();
    return count;
  }

  // V8 keeps even ids for objects outside the heap.
  static uint64_t IdOf(uint64_t serial) { return 2 * serial + 1; }

  static uint32_t NameOrIndex(uint32_t index) { return index; }
  uint32_t NameOrIndex(NameId name) const { return first_name_ + static_cast<uint32_t>(name); }
  uint32_t NameOrIndex(PropertyKey key) {
    return key.IsSymbol() ? NameOrIndex(names_.OfSymbol(key.word().As<Symbol>()))
                          : graph_.strings().NumberOf(key.word().AsCell());
  }

  void WriteNodes() {
    constexpr int kAttachmentUnknown = 0;
    NumberRows rows(out_);
    uint32_t serial = 0;
    const auto add_synthetic = [&](std::string_view name, size_t edge_count) {
      rows.Add(NodeType::kSynthetic, NameOrIndex(names_.Intern(name)), IdOf(serial++), 0,
               edge_count, kAttachmentUnknown);
    };
    add_synthetic("", kRootEdgeCount);
    add_synthetic("(GC roots)", kRootKindCount);
    for (size_t kind = 0; kind < kRootKindCount; ++kind) {
      add_synthetic(kRootKindNames[kind], graph_.roots()[kind].size());
    }

    CellIds& ids = vm_.extension<CellIds>();
    ids.Update(graph_.cells());
    CellIds::Reader serials(ids);
    graph_.cells().ForEach([&](Cell* cell) {
      const Node node = graph_.Describe(cell);
      uint32_t edge_count = 0;
      graph_.ForEachEdge(cell, [&edge_count](EdgeType, auto, Cell*) { ++edge_count; });
      rows.Add(node.type, node.name ? NameOrIndex(*node.name) : graph_.strings().NumberOf(cell),
               IdOf(uint64_t{kFirstCellNode} + serials.Next()), node.bytes, edge_count,
               kAttachmentUnknown);
    });
  }

  void WriteEdges() {
    NumberRows rows(out_);
    const auto add = [&](EdgeType type, auto name, Cell* target) {
      rows.Add(type, NameOrIndex(name), graph_.cells().NumberOf(target) * kNodeFieldCount);
    };
    rows.Add(EdgeType::kElement, 1, kGcRootsNode * kNodeFieldCount);
    add(EdgeType::kShortcut, names_.Intern("global"), *vm_.global());
    for (size_t kind = 0; kind < kRootKindCount; ++kind) {
      rows.Add(EdgeType::kElement, kind + 1, (kFirstRootKindNode + kind) * kNodeFieldCount);
    }
    for (const std::vector<Cell*>& group : graph_.roots()) {
      uint32_t index = 0;
      for (Cell* const root : group) add(EdgeType::kElement, ++index, root);
    }
    graph_.cells().ForEach([&](Cell* cell) { graph_.ForEachEdge(cell, add); });
  }

  Isolate& vm_;
  exporter::Output& out_;
  NameTable names_;
  HeapGraph graph_;
  const uint32_t node_count_;
  const uint32_t first_name_;
};

}  // namespace

void WriteSnapshot(Isolate& vm, exporter::Output& out) {
  const Root constructor_key(vm, KeyFromUtf8(vm, "constructor"));
  vm.heap().CollectAll();
  SnapshotWriter(vm, *constructor_key, out).Write();
}

}  // namespace tickvm::js::snapshot
