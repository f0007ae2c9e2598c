#include "log/report/tally.h"

#include <optional>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "log/report/node_naming.h"

namespace tickvm {
namespace {

using NameId = Tally::NameId;
using Section = Tally::Section;

constexpr NameId kUnnamed = UINT32_MAX;

TickPlace PlaceOfCode(const CodeRecord& code) {
  switch (code.state) {
    case CodeState::kInterpreted:
      return TickPlace::kInterpreted;
    case CodeState::kBaseline:
      return TickPlace::kBaseline;
    case CodeState::kMaglev:
      return TickPlace::kMaglev;
    case CodeState::kOptimized:
      return TickPlace::kOptimized;
    default:
      if (code.type == "BytecodeHandler") return TickPlace::kInterpreted;
      return code.type == "RegExp" ? TickPlace::kRegExp : TickPlace::kOtherCode;
  }
}

// The name of script code after "type: ".
std::string MarkedFunctionName(const CodeRecord& code) {
  constexpr const char* kMarkers[] = {"", "~", "^", "", "+", "*"};
  const bool anonymous = code.name.empty() || code.name[0] == ' ';
  return absl::StrCat(kMarkers[static_cast<int>(code.state)], anonymous ? "<anonymous>" : "",
                      code.name);
}

bool IsFoldedIntoCaller(std::string_view name, const TallyOptions& options) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (!options.separate_ic && (name.starts_with("LoadGlobalIC: ") || has("Handler: ") ||
                               has("CallIC") || has("LoadIC") || has("StoreIC"))) {
    return true;
  }
  if (name.starts_with("Builtin: ")) {
    return !options.separate_builtins || (!options.separate_baseline_handlers && has("Baseline"));
  }
  return (!options.separate_bytecodes && name.starts_with("BytecodeHandler: ")) ||
         (!options.separate_stubs && name.starts_with("Stub: "));
}

struct CountedCode {
  std::string type;
  std::string name;
  std::optional<Address> function;
  TickPlace place{};
  NameId id = kUnnamed;
};

class TickCounter final : public NodeNamingHandler<CountedCode> {
 public:
  TickCounter(SymbolizerOptions symbols, const TallyOptions& options)
      : NodeNamingHandler(std::move(symbols)),
        options_(options),
        unknown_(Intern("UNKNOWN", Section::kUnknown)) {}

  Tally Finish() &&;

  void OnCode(const CodeRecord& record) override {
    CountedCode code = {.type = std::string(record.type),
                        .name = record.function ? MarkedFunctionName(record) : record.name,
                        .function = record.function,
                        .place = PlaceOfCode(record)};
    // V8 logs a script's top-level code twice, and the first type stands.
    const auto* earlier = space().FindCodeStart(record.range.start);
    if (earlier && code.function && earlier->range == record.range &&
        earlier->code.function == code.function) {
      code.type = earlier->code.type;
    }
    space().Add(record.range, std::move(code));
  }

  void OnTicksDropped(ThreadId, DropReason reason, uint64_t count) override {
    tally_.dropped[static_cast<size_t>(reason)] += count;
  }

  void OnTick(const TickRecord& record) override;

 private:
  struct Frame {
    NameId name;
    TickPlace place;
  };

  // One stack, on its way from the leaf outwards.
  struct Walk {
    Tally::NodeId node = Tally::kRoot;
    size_t levels_left;
    bool seeks_entry_point;
    NameId last_cpp = kUnnamed;
  };

  // A node while it is being counted. Having the count here saves a cache miss for each frame.
  struct Caller {
    Tally::NodeId node;
    uint64_t ticks = 0;
  };

  Frame Resolve(Address address);
  NameId NameOf(CountedCode& code);
  NameId Intern(std::string text, Section section);
  void Count(Walk& walk, Frame frame);
  void CountCaller(Walk& walk, Address address);

  const TallyOptions options_;
  Tally tally_;
  absl::flat_hash_map<std::string, NameId> name_ids_;
  absl::flat_hash_map<std::string, uint32_t> namesakes_;
  absl::flat_hash_map<std::pair<Tally::NodeId, NameId>, Caller> callers_;
  std::vector<bool> folded_;          // By NameId.
  std::vector<NameId> native_names_;  // By NativeCode::index.
  const NameId unknown_;
};

Tally TickCounter::Finish() && {
  tally_.events_for_unknown_code = space().events_for_unknown_code();
  tally_.nodes.resize(callers_.size() + 1);
  for (const auto& [key, caller] : callers_) {
    tally_.nodes[caller.node] = {.name = key.second, .parent = key.first, .ticks = caller.ticks};
  }
  return std::move(tally_);
}

void TickCounter::OnTick(const TickRecord& record) {
  const Tick& tick = record.tick;
  ++tally_.total;
  ++tally_.by_state[static_cast<size_t>(tick.state)];
  if (record.excluded) {
    ++tally_.excluded;
    return;
  }
  auto* frameless = record.top_of_stack ? space().FindCode(record.top_of_stack) : nullptr;
  if (frameless) NameOf(frameless->code);

  Frame leaf = Resolve(tick.stack[0]);
  if (leaf.name == kUnnamed) leaf.name = unknown_;
  // V8's interpreter and built-ins lie in its binary.
  const auto* logged = space().FindHiddenCode(tick.stack[0]);
  ++tally_.by_place[static_cast<size_t>(logged && leaf.name != unknown_ ? logged->code.place
                                                                        : leaf.place)];
  ++tally_.by_walk_end[static_cast<size_t>(tick.walk_end)];
  Walk walk = {
      .levels_left = options_.call_graph_size + 1,
      .seeks_entry_point = leaf.place == TickPlace::kCpp || leaf.place == TickPlace::kLibrary,
  };
  Count(walk, leaf);
  if (frameless && frameless->code.function) CountCaller(walk, record.top_of_stack);

  auto caller = tick.stack.begin() + 1;
  for (; caller != tick.stack.end() && (walk.levels_left > 0 || walk.seeks_entry_point); ++caller) {
    CountCaller(walk, *caller);
  }
  // Frames too far out to be shown still decide how namesakes are numbered.
  for (; caller != tick.stack.end(); ++caller) {
    auto* entry = space().FindCode(*caller);
    if (entry && !entry->code.function) NameOf(entry->code);
  }
}

void TickCounter::CountCaller(Walk& walk, Address address) {
  const Frame frame = Resolve(address);
  if (walk.seeks_entry_point && frame.place != TickPlace::kCpp && walk.last_cpp != kUnnamed) {
    ++tally_.names[walk.last_cpp].entry_ticks;
    walk.seeks_entry_point = false;
  }
  if (frame.name != kUnnamed) Count(walk, frame);
}

void TickCounter::Count(Walk& walk, Frame frame) {
  if (frame.place == TickPlace::kCpp) walk.last_cpp = frame.name;
  if (walk.levels_left == 0 || folded_[frame.name]) return;
  --walk.levels_left;
  const Caller next = {.node = static_cast<Tally::NodeId>(callers_.size() + 1)};
  Caller& caller = callers_.try_emplace({walk.node, frame.name}, next).first->second;
  ++caller.ticks;
  walk.node = caller.node;
}

TickCounter::Frame TickCounter::Resolve(Address address) {
  const auto [code, native, offset] = space().Find(address);
  if (code != nullptr) return {NameOf(*code), code->place};
  if (native == nullptr) {
    return {kUnnamed, address == 0 ? TickPlace::kNoStack : TickPlace::kUnknownCode};
  }
  if (native->index >= native_names_.size()) native_names_.resize(native->index + 1, kUnnamed);
  NameId& name = native_names_[native->index];
  if (name == kUnnamed) {
    name = Intern(native->Name(), native->symbol ? Section::kCpp : Section::kLibrary);
  }
  return {name, native->symbol ? TickPlace::kCpp : TickPlace::kLibrary};
}

NameId TickCounter::NameOf(CountedCode& code) {
  if (code.id != kUnnamed) return code.id;
  std::string text = absl::StrCat(code.type, ": ", code.name);
  if (!code.function) {
    if (const uint32_t earlier = namesakes_[code.name]++) {
      absl::StrAppend(&text, " {", earlier, "}");
    }
  }
  return code.id = Intern(std::move(text), Section::kJavaScript);
}

NameId TickCounter::Intern(std::string text, Section section) {
  const auto [it, is_new] = name_ids_.try_emplace(text, tally_.names.size());
  if (is_new) {
    folded_.push_back(IsFoldedIntoCaller(text, options_));
    tally_.names.push_back({std::move(text), section});
  }
  return it->second;
}

}  // namespace

absl::StatusOr<Tally> TallyLog(InputFile& input, const ReadOptions& read, SymbolizerOptions symbols,
                               const TallyOptions& options) {
  TickCounter counter(std::move(symbols), options);
  const absl::StatusOr<ReadCounts> counts = ReadLog(input, read, counter);
  if (!counts.ok()) return counts.status();
  Tally tally = std::move(counter).Finish();
  tally.read = *counts;
  return tally;
}

}  // namespace tickvm
