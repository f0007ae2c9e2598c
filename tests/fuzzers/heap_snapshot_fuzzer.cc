// The input is a heap snapshot.

#include <sstream>
#include <utility>

#include "log/snapshot/reader.h"
#include "log/snapshot/tables.h"
#include "log/snapshot/tree_profile.h"
#include "tests/fuzzers/fuzzer.h"
#include "tests/fuzzers/input_file.h"

void tickvm::Fuzz(std::string_view input) {
  if (input.starts_with("\x1f\x8b")) return;  // A little gzip can hold a great deal.
  InputFile file = InputOf(input);
  absl::StatusOr<snapshot::Graph> graph = snapshot::ReadGraph(file);
  if (!graph.ok()) return;
  const snapshot::Analysis heap(*std::move(graph));
  Require(heap.RetainedBytesAt(0) == heap.bytes(), "the root retains everything");
  std::ostringstream out;
  PrintRetainers(heap, "after", 20, out);
  ProfileOfDominators(heap, "", snapshot::StringContents::kShown);
  snapshot::Baseline before(heap, "before");
  before.classes.clear();
  before.objects.resize(before.objects.size() / 2);
  PrintGrowth(before, heap, "after", 20, out);
}
