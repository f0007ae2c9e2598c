#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <random>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/snapshots/support.h"

namespace tickvm::snapshot {
namespace {

using testing::HasSubstr;

// The root has a Table and a Key. The table holds an Item weakly, and a Value as a WeakMap does.
constexpr std::string_view kSmallSnapshot = R"json({"snapshot":{"meta":{
"node_fields":["type","name","id","self_size","edge_count"],"node_types":[["synthetic","object"]],
"edge_fields":["type","name_or_index","to_node"],"edge_types":[["property","weak","internal"]]},
"node_count":5,"edge_count":5},
"nodes":[0,0,1,0,2
,1,1,3,10,2
,1,2,5,123456789,1
,1,3,7,5000000000,0
,1,4,9,7,0
],"edges":[0,5,5,0,6,10,1,5,20,2,7,15,2,7,15],
"strings":["","Table","Key","Value","Item","table","k\u00e9y",
"1 / part of key (Key @5) -> value (Value @7) pair in WeakMap (table @3)"]})json";

std::string SmallSnapshotWith(const char* from, const char* to) {
  return absl::StrReplaceAll(std::string(kSmallSnapshot), {{from, to}});
}

TEST(SnapshotReaderTest, CountsOnlyEdgesThatKeepTheirTargetsAlive) {
  const Analysis heap(GraphOfText(kSmallSnapshot).value());
  EXPECT_EQ(TotalsOf(heap, "Table").retained_bytes, 10u);
  EXPECT_EQ(TotalsOf(heap, "Key").retained_bytes, 5'123'456'789u);
  EXPECT_EQ(heap.unreachable_bytes(), 7u);
}

TEST(SnapshotReaderTest, TakesAnyLayoutOfTheText) {
  const std::string plain(kSmallSnapshot);
  for (const std::string& text :
       {"\xEF\xBB\xBF" + plain + "\n\n", SmallSnapshotWith("\n", "\r\n"),
        SmallSnapshotWith("\n", ""), SmallSnapshotWith(",", " ,\n    ")}) {
    EXPECT_EQ(Analysis(GraphOfText(text).value()).bytes(), 5'123'456'799u);
  }
}

TEST(SnapshotReaderTest, RefusesAFileThatIsCutAnywhere) {
  for (size_t length = 1; length < kSmallSnapshot.size(); ++length) {
    EXPECT_THAT(std::string(GraphOfText(kSmallSnapshot.substr(0, length)).status().message()),
                HasSubstr("cut short"))
        << length;
  }
}

TEST(SnapshotReaderTest, NamesWhatIsWrongWithAFile) {
  const std::array<const char*, 3> cases[] = {
      {"\"self_size\"", "\"size\"", "node_fields lack \"self_size\""},
      {"\"node_count\":5", "\"node_count\":6", "counts 6 nodes, but it lists 5"},
      {"\"node_count\":5", "\"node_count\":99999999999", "count of nodes or edges"},
      {",1,4,9,7,0", ",1,4,9,7,1", "nodes have 6 edges, but it lists 5"},
      {",1,4,9,7,0", ",1,4,9,7", "within a row of 5"},
      {",1,4,9,7,0", ",2,4,9,7,0", "node 4 has a type"},
      {",1,4,9,7,0", ",1,8,9,7,0", "the name of node 4"},
      {",1,4,9,7,0", ",1,4,9,7.5,0", "bad number"},
      {",1,4,9,7,0", ",1,4,9,null,0", "expected a whole number"},
      {"[0,5,5,", "[0,5,6,", "edge 0 leads to no node"},
      {"[0,5,5,", "[0,5,25,", "edge 0 leads to no node"},
      {"[0,5,5,", "[0,8,5,", "the name of edge 0"},
      {"\"Item\"", "4", "expected a string"}};
  for (const auto& [from, to, message] : cases) {
    EXPECT_THAT(std::string(GraphOfText(SmallSnapshotWith(from, to)).status().message()),
                HasSubstr(message));
  }
}

using Targets = std::vector<std::vector<NodeIndex>>;

// Each node is a Link of one byte, and each edge is called "next".
Graph GraphOfLinks(const Targets& targets) {
  Graph graph;
  for (const char* json : {"\"Link\"", "\"next\""}) graph.nodes.strings.Add(json);
  for (const std::vector<NodeIndex>& of_node : targets) {
    graph.nodes.Add({NodeKind::kObject, 0}, graph.nodes.size(), 1);
    for (const NodeIndex target : of_node) {
      graph.edges.targets.push_back(target);
      graph.edges.labels.push_back({EdgeKind::kProperty, 1});
    }
    graph.edges.starts.push_back(graph.edges.targets.size());
  }
  return graph;
}

size_t CountReachedWithout(const Targets& targets, NodeIndex removed) {
  std::set<NodeIndex> reached;
  for (std::vector<NodeIndex> stack = {kRootNode}; !stack.empty();) {
    const NodeIndex node = stack.back();
    stack.pop_back();
    if (node == removed || !reached.insert(node).second) continue;
    stack.insert(stack.end(), targets[node].begin(), targets[node].end());
  }
  return reached.size();
}

TEST(DominatorsTest, AnObjectRetainsWhatRemovingItWouldFree) {
  std::mt19937 random(17);
  for (int round = 0; round < 300; ++round) {
    Targets targets(2 + random() % 50);
    for (NodeIndex node = 0; node < targets.size(); ++node) {
      if (random() % 8 != 0) targets[node].push_back((node + 1) % targets.size());
      while (random() % 10 <= round % 6u) targets[node].push_back(random() % targets.size());
    }
    const Analysis heap(GraphOfLinks(targets));
    ASSERT_EQ(heap.bytes(), CountReachedWithout(targets, kNoNode));
    for (TreePlace place = 0; place < heap.tree().size(); ++place) {
      ASSERT_EQ(heap.RetainedBytesAt(place),
                heap.bytes() - CountReachedWithout(targets, heap.tree().nodes[place]))
          << "round " << round;
    }
  }
}

// The table makes this the worst case for an algorithm that climbs the list for each item.
TEST(DominatorsTest, TakesAListAMillionDeepWhoseItemsAreAlsoInATable) {
  constexpr NodeIndex kLength = 1'000'000;
  constexpr NodeIndex kTable = 2 * kLength + 1;
  Targets targets(kTable + 1);
  targets[kRootNode] = {1, kTable};
  for (NodeIndex link = 1; link <= kLength; ++link) {
    targets[link] = {std::min(link + 1, kLength), kLength + link};
    targets[kTable].push_back(kLength + link);
  }
  const Analysis heap(GraphOfLinks(targets));
  const auto head = std::ranges::find(heap.tree().nodes, 1u) - heap.tree().nodes.begin();
  EXPECT_EQ(heap.RetainedBytesAt(head), kLength);
  EXPECT_EQ(heap.paths().Describe(kLength, heap.nodes()), "Link(.next x999999)");
}

TEST(SnapshotPathsTest, DecodesNames) {
  EXPECT_EQ(DescribeEdge({EdgeKind::kProperty, 6}, GraphOfText(kSmallSnapshot)->nodes.strings),
            ".kéy");
}

}  // namespace
}  // namespace tickvm::snapshot
