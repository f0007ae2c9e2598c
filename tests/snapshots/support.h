// Reads a snapshot's text back, and asks about its classes.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "log/snapshot/analysis.h"
#include "log/snapshot/reader.h"
#include "platform/descriptors.h"

namespace tickvm::snapshot {

inline absl::StatusOr<Graph> GraphOfText(std::string_view text) {
  const int file = memfd_create("snapshot", 0);
  platform::WriteAll(file, text);
  InputFile input = InputFile::Open("/proc/self/fd/" + std::to_string(file)).value();
  close(file);
  return ReadGraph(input);
}

inline std::vector<TreePlace> PlacesOf(const Analysis& heap, std::string_view class_name) {
  std::vector<TreePlace> places;
  for (TreePlace place = 0; place < heap.tree().size(); ++place) {
    if (heap.class_names()[heap.ClassAt(place)] == class_name) places.push_back(place);
  }
  return places;
}

inline std::vector<std::string> PathsTo(const Analysis& heap, std::string_view class_name) {
  std::vector<std::string> paths;
  for (const TreePlace place : PlacesOf(heap, class_name)) {
    paths.push_back(heap.paths().Describe(heap.tree().nodes[place], heap.nodes()));
  }
  return paths;
}

inline ClassTotals TotalsOf(const Analysis& heap, std::string_view class_name) {
  return heap.totals().at(std::ranges::find(heap.class_names(), class_name) -
                          heap.class_names().begin());
}

}  // namespace tickvm::snapshot
