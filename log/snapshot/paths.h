// The shortest path to each node from a root. A path from a global object is preferred, since the
// other roots are mostly the engine's own and name nothing that the program knows.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "log/snapshot/graph.h"

namespace tickvm::snapshot {

inline constexpr std::string_view kPathLegend =
    "In a path, .name is a property, [1] an element, {name} a variable and <name> a link inside "
    "the engine.";

class Paths {
 public:
  // The last edge of a path.
  struct Step {
    NodeIndex from = kNoNode;
    EdgeLabel label{};
  };

  explicit Paths(const Graph& graph);

  Step LastStep(NodeIndex node) const { return steps_[node]; }
  // Such as "global.server.onRequest{sessions}<value>". However long the path, this is one short
  // line. The root must reach the node.
  std::string Describe(NodeIndex node, const Nodes& nodes) const;

 private:
  // Breadth first from the global objects, as if the root held them, and then from the root.
  void Search(const Graph& graph, std::span<const uint32_t> edges_to_globals);

  std::vector<Step> steps_;
};

std::string DescribeEdge(EdgeLabel edge, const StringTable& strings);

}  // namespace tickvm::snapshot
