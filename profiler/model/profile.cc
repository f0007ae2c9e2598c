#include "tickvm/profile.h"

#include <algorithm>
#include <utility>

#include "profiler/model/ids.h"
#include "profiler/model/importer.h"
#include "tickvm/profile_builder.h"

namespace tickvm {

std::string_view TierName(Tier tier) {
  constexpr std::string_view kNames[kTierCount] = {"none", "interpreted", "baseline", "optimized"};
  return kNames[IndexOf(tier)];
}

std::string_view HeapKindName(HeapKind kind) {
  return kind == HeapKind::kLive ? "live" : "allocated";
}

std::optional<HeapKind> ParseHeapKind(std::string_view name) {
  for (const HeapKind kind : {HeapKind::kLive, HeapKind::kAllocated}) {
    if (name == HeapKindName(kind)) return kind;
  }
  return std::nullopt;
}

std::string_view VmStateName(VmState state) {
  constexpr std::string_view kNames[kVmStateCount] = {
      "js",       "gc",           "parser", "bytecode compiler", "compiler",     "other",
      "external", "Atomics.wait", "idle",   "logging",           "idle external"};
  return kNames[IndexOf(state)];
}

std::array<uint64_t, kVmStateCount> Profile::TicksByState() const {
  std::array<uint64_t, kVmStateCount> ticks{};
  for (const Sample& sample : samples_) ticks[IndexOf(sample.state)] += sample.ticks;
  return ticks;
}

Profile Profile::OnlyState(VmState state) const {
  ProfileBuilder builder;
  builder.info() = info_;
  builder.AddProfile(*this, [&](const Sample& sample) { return sample.state == state; });
  return std::move(builder).Build();
}

bool Profile::SetHeapKind(HeapKind kind) {
  if (!info_.heap || (!info_.heap->has_both_kinds && info_.heap->kind != kind)) return false;
  info_.heap->kind = kind;
  return true;
}

Profile Profile::OnlyShownBytes() const {
  if (!info_.heap) return *this;
  ProfileBuilder builder;
  builder.info() = info_;
  builder.info().heap->has_both_kinds = false;
  builder.AddProfile(*this, [kind = info_.heap->kind](const Sample& s) { return s.Is(kind); });
  return std::move(builder).Build();
}

Profile Profile::Between(Nanoseconds start, Nanoseconds end) const {
  ProfileBuilder builder;
  Info& info = builder.info() = info_;
  info.start = std::clamp(start, info_.start, info_.end);
  info.end = std::clamp(end, info.start, info_.end);
  if (info.unix_start != Nanoseconds::zero()) info.unix_start += info.start - info_.start;

  ProfileImporter importer(*this, builder);
  if (!info.facts.lines_by_sample) importer.DropLinesAndTiers();
  for (const Sample& sample : samples_) {
    if (sample.time >= start && sample.time <= end) builder.AddSample(importer.Import(sample));
  }
  for (const Marker& marker : markers_) {
    if (marker.end >= start && marker.start <= end) builder.AddMarker(importer.Import(marker));
  }
  return std::move(builder).Build();
}

}  // namespace tickvm
