// The Semi-NCA algorithm of Georgiadis, Tarjan and Werneck. Its vertices are numbered in the order
// in which a depth-first search finds them, so the root is 0 and an ancestor has a lower number.
#include "log/snapshot/dominators.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tickvm::snapshot {
namespace {

using Vertex = uint32_t;
constexpr Vertex kRootVertex = 0;
constexpr Vertex kUnreached = UINT32_MAX;

struct SearchTree {
  std::vector<Vertex> vertices;  // By NodeIndex.
  std::vector<Vertex> parents;
};

// For each vertex, those but its parent that have an edge to it.
struct Referrers {
  std::vector<uint32_t> starts;
  std::vector<Vertex> vertices;
};

// Turns the targets of the edges that it sees into vertices. Edges to the root decide nothing, so
// the search tree's own, which `parents` has, are turned into those.
SearchTree SearchDepthFirst(Edges& edges) {
  struct Visit {
    Vertex vertex;
    uint32_t next_edge;
    uint32_t edges_end;
  };
  SearchTree tree;
  tree.vertices.resize(edges.starts.size() - 1, kUnreached);
  tree.parents.reserve(tree.vertices.size());
  std::vector<Visit> stack;
  const auto enter = [&](NodeIndex node, Vertex parent) {
    const auto vertex = static_cast<Vertex>(tree.parents.size());
    tree.vertices[node] = vertex;
    tree.parents.push_back(parent);
    stack.push_back({vertex, edges.starts[node], edges.starts[node + 1]});
  };
  enter(kRootNode, kRootVertex);
  while (!stack.empty()) {
    Visit& visit = stack.back();
    if (visit.next_edge == visit.edges_end) {
      stack.pop_back();
      continue;
    }
    uint32_t& target = edges.targets[visit.next_edge++];
    if (const Vertex seen = tree.vertices[target]; seen != kUnreached) {
      target = seen;
    } else {
      enter(std::exchange(target, kRootVertex), visit.vertex);
    }
  }
  return tree;
}

Referrers FindReferrers(Edges searched, const SearchTree& tree) {
  const auto for_each_edge = [&](auto visit) {
    for (NodeIndex node = 0; node < tree.vertices.size(); ++node) {
      if (tree.vertices[node] == kUnreached) continue;
      for (uint32_t edge = searched.starts[node]; edge < searched.starts[node + 1]; ++edge) {
        if (searched.targets[edge] != kRootVertex)
          visit(tree.vertices[node], searched.targets[edge]);
      }
    }
  };
  Referrers referrers;
  referrers.starts.resize(tree.parents.size() + 1);
  for_each_edge([&](Vertex, Vertex to) { ++referrers.starts[to]; });
  std::partial_sum(referrers.starts.begin(), referrers.starts.end(), referrers.starts.begin());
  referrers.vertices.resize(referrers.starts.back());
  for_each_edge([&](Vertex from, Vertex to) { referrers.vertices[--referrers.starts[to]] = from; });
  return referrers;
}

// A vertex's semidominator is the lowest vertex with a path to it through higher ones alone.
std::vector<Vertex> FindSemidominators(const std::vector<Vertex>& parents, Referrers referrers) {
  // A shortcut up the search tree, and the lowest semidominator on the way to `ancestor`.
  struct Shortcut {
    Vertex ancestor;
    Vertex lowest;
  };
  std::vector<Shortcut> shortcuts(parents.size());
  std::vector<Vertex> path;
  const auto lowest_above = [&](Vertex from, Vertex current) {
    for (; shortcuts[from].ancestor > current; from = shortcuts[from].ancestor)
      path.push_back(from);
    Shortcut joined = shortcuts[from];
    for (; !path.empty(); path.pop_back()) {
      joined.lowest = std::min(joined.lowest, shortcuts[path.back()].lowest);
      shortcuts[path.back()] = joined;
    }
    return joined.lowest;
  };

  // Each result takes the place of a start that has had its last use.
  std::vector<uint32_t> results = std::move(referrers.starts);
  uint32_t end = results.back();
  results.pop_back();
  for (Vertex vertex = parents.size() - 1; vertex > kRootVertex; --vertex) {
    Vertex lowest = parents[vertex];
    for (; end > results[vertex]; --end) {
      const Vertex from = referrers.vertices[end - 1];
      lowest = std::min(lowest, from <= vertex ? from : lowest_above(from, vertex));
    }
    results[vertex] = lowest;
    shortcuts[vertex] = {parents[vertex], lowest};
  }
  return results;
}

// A vertex's dominator is the nearest of its parent's dominators, or the parent, that is no higher
// than its semidominator. Stepping up one at a time would be quadratic for a long list whose items
// are also in a table, so each vertex has a jump too, as in Myers's random-access stack.
std::vector<Vertex> DominatorsOf(std::vector<Vertex> parents, std::vector<Vertex> semidominators) {
  struct Jump {
    Vertex to = kRootVertex;
    uint32_t length = 0;
  };
  std::vector<Jump> jumps(parents.size());
  std::vector<Vertex> dominators = std::move(parents);
  for (Vertex vertex = 1; vertex < dominators.size(); ++vertex) {
    const Vertex bound = semidominators[vertex];
    Vertex above = dominators[vertex];
    while (above > bound) above = jumps[above].to > bound ? jumps[above].to : dominators[above];
    dominators[vertex] = above;
    const Jump first = jumps[above];
    const Jump second = jumps[first.to];
    jumps[vertex] =
        first.length == second.length ? Jump{second.to, 2 * first.length + 1} : Jump{above, 1};
  }
  return dominators;
}

DominatorTree LayOutInPreorder(const std::vector<Vertex>& vertices,
                               const std::vector<Vertex>& dominators) {
  const auto count = static_cast<Vertex>(dominators.size());
  std::vector<uint32_t> subtree_sizes(count, 1);
  for (Vertex vertex = count - 1; vertex > kRootVertex; --vertex) {
    subtree_sizes[dominators[vertex]] += subtree_sizes[vertex];
  }
  // Each is the next free place in the vertex's subtree, and so in the end the subtree's end.
  std::vector<TreePlace> ends(count, 1);
  for (Vertex vertex = 1; vertex < count; ++vertex) {
    ends[vertex] = ends[dominators[vertex]] + 1;
    ends[dominators[vertex]] += subtree_sizes[vertex];
  }
  DominatorTree tree{std::vector<NodeIndex>(count), std::vector<TreePlace>(count)};
  for (NodeIndex node = 0; node < vertices.size(); ++node) {
    const Vertex vertex = vertices[node];
    if (vertex == kUnreached) continue;
    const TreePlace place = ends[vertex] - subtree_sizes[vertex];
    tree.nodes[place] = node;
    tree.subtree_ends[place] = ends[vertex];
  }
  return tree;
}

}  // namespace

DominatorTree FindDominators(Edges edges) {
  edges.labels = std::vector<EdgeLabel>();
  SearchTree search = SearchDepthFirst(edges);
  Referrers referrers = FindReferrers(std::move(edges), search);
  std::vector<Vertex> semidominators = FindSemidominators(search.parents, std::move(referrers));
  const std::vector<Vertex> dominators =
      DominatorsOf(std::move(search.parents), std::move(semidominators));
  return LayOutInPreorder(search.vertices, dominators);
}

}  // namespace tickvm::snapshot
