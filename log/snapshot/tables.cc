#include "log/snapshot/tables.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "log/text.h"

namespace tickvm::snapshot {
namespace {

std::string WithCommas(uint64_t number) {
  std::string text = absl::StrCat(number);
  for (size_t end = text.size(); end > 3;) text.insert(end -= 3, 1, ',');
  return text;
}

std::string ChangeText(uint64_t before, uint64_t after) {
  return after >= before ? "+" + WithCommas(after - before) : "-" + WithCommas(before - after);
}

// The classes of highest score, without those that have none.
std::vector<ClassIndex> TopClasses(const Analysis& heap, size_t count, auto score_of) {
  std::vector<std::pair<uint64_t, ClassIndex>> scored;
  for (ClassIndex index = 0; index < heap.totals().size(); ++index) {
    const uint64_t score = heap.totals()[index].count == 0 ? 0 : score_of(index);
    if (score > 0) scored.emplace_back(score, index);
  }
  std::ranges::stable_sort(scored, [](auto a, auto b) { return a.first > b.first; });
  std::vector<ClassIndex> top;
  for (size_t i = 0; i < std::min(count, scored.size()); ++i) top.push_back(scored[i].second);
  return top;
}

// For each class, the object at the middle of the weights that `for_each_weight` lists in the
// tree's order. If anything retains over half of a class's weight, it retains this object; the
// largest one could be a stray. The root's place stands for none.
std::vector<TreePlace> TypicalObjects(const Analysis& heap, auto for_each_weight) {
  std::vector<uint64_t> totals(heap.totals().size());
  for_each_weight([&](TreePlace place, uint64_t weight) { totals[heap.ClassAt(place)] += weight; });
  std::vector<uint64_t> sums(totals.size());
  std::vector<TreePlace> typical(totals.size());
  for_each_weight([&](TreePlace place, uint64_t weight) {
    const ClassIndex index = heap.ClassAt(place);
    if (weight != 0 && sums[index] <= totals[index] / 2) typical[index] = place;
    sums[index] += weight;
  });
  return typical;
}

std::vector<TreePlace> TypicalRetainers(const Analysis& heap) {
  return TypicalObjects(heap, [&](auto add) {
    heap.ForEachOutermost([&](TreePlace place) { add(place, heap.RetainedBytesAt(place)); });
  });
}

uint64_t SelfBytesIn(const Baseline& baseline, uint32_t id) {
  const auto found = std::ranges::lower_bound(baseline.objects, id, {}, &Baseline::Object::id);
  return found != baseline.objects.end() && found->id == id ? found->self_bytes : 0;
}

void PrintPathTo(const Analysis& heap, TreePlace place, std::ostream& out) {
  const NodeIndex node = heap.tree().nodes[place];
  out << "      " << Printable(heap.paths().Describe(node, heap.nodes())) << "  @"
      << heap.nodes().ids[node] << '\n';
}

std::string ChangeRow(std::string_view self, std::string_view count, std::string_view retained,
                      std::string_view name) {
  return absl::StrFormat("%15s %12s %15s  %s\n", self, count, retained, name);
}

std::string ChangeRow(const ClassTotals& then, const ClassTotals& now, std::string_view name) {
  return ChangeRow(ChangeText(then.self_bytes, now.self_bytes), ChangeText(then.count, now.count),
                   ChangeText(then.retained_bytes, now.retained_bytes), Printable(name));
}

// Those that are gone altogether count too.
void PrintShrinkage(const Baseline& before, const Analysis& after, size_t row_count,
                    std::ostream& out) {
  absl::flat_hash_map<std::string_view, ClassTotals> left;
  for (ClassIndex index = 0; index < after.totals().size(); ++index) {
    left[after.class_names()[index]] = after.totals()[index];
  }
  std::vector<std::pair<uint64_t, std::string_view>> losses;
  for (const auto& [name, then] : before.classes) {
    const uint64_t bytes = left[name].self_bytes;
    if (bytes < then.self_bytes) losses.emplace_back(then.self_bytes - bytes, name);
  }
  if (losses.empty()) return;
  std::ranges::sort(losses, std::greater<>());
  losses.resize(std::min(row_count, losses.size()));
  out << '\n' << ChangeRow("self", "count", "retained", "class that shrank");
  for (const auto& [bytes, name] : losses)
    out << ChangeRow(before.classes.at(std::string(name)), left[name], name);
}

}  // namespace

void PrintRetainers(const Analysis& heap, std::string_view name, size_t row_count,
                    std::ostream& out) {
  out << "Heap snapshot " << Printable(name) << ": " << WithCommas(heap.bytes()) << " bytes in "
      << WithCommas(heap.object_count()) << " objects";
  if (heap.unreachable_bytes() != 0) {
    out << ", and " << WithCommas(heap.unreachable_bytes()) << " bytes that no root holds";
  }
  out << absl::StrFormat("\n\n%15s %6s %15s %12s  %s\n", "retained", "", "self", "count",
                         "class, and the path to a typical one");
  const std::vector<TreePlace> typical = TypicalRetainers(heap);
  const auto retained_by = [&](ClassIndex index) { return heap.totals()[index].retained_bytes; };
  for (const ClassIndex index : TopClasses(heap, row_count, retained_by)) {
    const ClassTotals& totals = heap.totals()[index];
    out << absl::StrFormat("%15s %5.1f%% %15s %12s  %s\n", WithCommas(totals.retained_bytes),
                           100.0 * totals.retained_bytes / heap.bytes(),
                           WithCommas(totals.self_bytes), WithCommas(totals.count),
                           Printable(heap.class_names()[index]));
    PrintPathTo(heap, typical[index], out);
  }
  out << '\n' << kPathLegend << '\n';
}

Baseline::Baseline(const Analysis& heap, std::string file_name)
    : name(std::move(file_name)), bytes(heap.bytes()) {
  for (ClassIndex index = 0; index < heap.totals().size(); ++index) {
    classes[heap.class_names()[index]] = heap.totals()[index];
  }
  objects.reserve(heap.nodes().size());
  for (NodeIndex node = 0; node < heap.nodes().size(); ++node) {
    const uint64_t self_bytes = std::min<uint64_t>(heap.nodes().SelfBytes(node), UINT32_MAX);
    objects.push_back({heap.nodes().ids[node], static_cast<uint32_t>(self_bytes)});
  }
  std::ranges::sort(objects, {}, &Object::id);
}

void PrintGrowth(const Baseline& before, const Analysis& after, std::string_view name,
                 size_t row_count, std::ostream& out) {
  out << "From " << Printable(before.name) << " to " << Printable(name) << ": "
      << WithCommas(before.bytes) << " to " << WithCommas(after.bytes()) << " bytes ("
      << ChangeText(before.bytes, after.bytes()) << ")\n\n";
  const auto earlier = [&](ClassIndex index) {
    const auto found = before.classes.find(after.class_names()[index]);
    return found == before.classes.end() ? ClassTotals() : found->second;
  };
  const std::vector<ClassIndex> grown = TopClasses(after, row_count, [&](ClassIndex index) {
    const uint64_t bytes = after.totals()[index].self_bytes;
    return bytes - std::min(bytes, earlier(index).self_bytes);
  });
  if (grown.empty()) {
    out << "No class grew.\n";
    return PrintShrinkage(before, after, row_count, out);
  }

  // An object that was there before may have grown, as a Map does with its entries.
  std::vector<uint64_t> growth(after.tree().size());
  for (TreePlace place = 0; place < after.tree().size(); ++place) {
    const uint32_t id = after.nodes().ids[after.tree().nodes[place]];
    const uint64_t bytes = after.SelfBytesAt(place);
    growth[place] = bytes - std::min(bytes, SelfBytesIn(before, id));
  }
  const std::vector<TreePlace> typical = TypicalObjects(after, [&](auto add) {
    for (TreePlace place = 0; place < growth.size(); ++place) add(place, growth[place]);
  });
  // For snapshots of two processes, whose ids have nothing in common but may be equal.
  const std::vector<TreePlace> fallback = TypicalRetainers(after);

  out << ChangeRow("self", "count", "retained",
                   "class, and the path to a typical one that is new or grew");
  for (const ClassIndex index : grown) {
    out << ChangeRow(earlier(index), after.totals()[index], after.class_names()[index]);
    PrintPathTo(after, typical[index] != 0 ? typical[index] : fallback[index], out);
  }
  PrintShrinkage(before, after, row_count, out);
  out << '\n' << kPathLegend << '\n';
}

}  // namespace tickvm::snapshot
