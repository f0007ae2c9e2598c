#include "profiler/recorder/profile_recorder.h"

#include <algorithm>
#include <memory>

#include "absl/strings/str_cat.h"
#include "profiler/io/sources.h"
#include "profiler/model/places.h"
#include "profiler/model/state_work.h"
#include "profiler/symbols/callable_name.h"

namespace tickvm {
namespace {

Tier TierOfCode(CodeKind kind) {
  switch (kind) {
    case CodeKind::kInterpreted:
      return Tier::kInterpreted;
    case CodeKind::kBaseline:
      return Tier::kBaseline;
    case CodeKind::kOptimized:
      return Tier::kOptimized;
    default:
      return Tier::kNone;
  }
}

FunctionKind FunctionKindOfCode(CodeKind kind) {
  if (TierOfCode(kind) != Tier::kNone) return FunctionKind::kScript;
  if (kind == CodeKind::kRegExp) return FunctionKind::kRegExp;
  return kind == CodeKind::kHostPhase ? FunctionKind::kOther : FunctionKind::kBuiltin;
}

// The root of a stack whose walk failed. A stack that was too deep has its mark in the middle.
const char* FailedWalkNote(WalkEnd end) {
  switch (end) {
    case WalkEnd::kLeftStack:
      return "(incomplete: left the stack)";
    case WalkEnd::kNoUnwindRule:
      return "(incomplete: no unwind rule)";
    case WalkEnd::kCopyExhausted:
      return "(incomplete: native stack too large)";
    case WalkEnd::kGuessed:
      return "(uncertain: frames found by scanning)";
    default:
      return nullptr;
  }
}

// Whether a mangled name is nested in the top-level namespace `mangled_namespace`. Demangling
// would not do: a template's name starts with its return type.
bool IsInNamespace(std::string_view name, std::string_view mangled_namespace) {
  if (mangled_namespace.empty() || !name.starts_with("_Z")) return false;
  const size_t qualifiers_end = name.find_first_not_of("ZNKVRO", 1);
  name.remove_prefix(std::min(qualifiers_end, name.size()));
  return name.starts_with(mangled_namespace);
}

std::string NameOfNativeCode(const NativeCode& code) {
  // A symbol without a size is only a guess at what follows it, such as the PLT.
  if (!code.symbol || !code.symbol->sized) return std::string(FileNameOf(code.library));
  const std::string name = code.Name();
  return ShortenedName(NameOfCallable(WithoutSymbolVersion(name)));
}

size_t SharedOuterFrames(RawStack a, RawStack b) {
  // Comparing whole blocks compiles to memcmp, which tells on a stack thousands of frames deep.
  constexpr ptrdiff_t kBlock = 128;
  const ptrdiff_t limit = std::min(a.size(), b.size());
  ptrdiff_t shared = 0;
  while (shared + kBlock <= limit &&
         std::equal(a.end() - shared - kBlock, a.end() - shared, b.end() - shared - kBlock)) {
    shared += kBlock;
  }
  return std::mismatch(a.rbegin() + shared, a.rend(), b.rbegin() + shared, b.rend()).first -
         a.rbegin();
}

}  // namespace

ProfileRecorder::ProfileRecorder(CodeIndex& index, RecorderOptions options)
    : index_(index), options_(std::move(options)) {
  builder_.info().title = options_.title;
}

void ProfileRecorder::OnStart(const StreamStart& start) {
  Profile::Info& info = builder_.info();
  info.clock = start.wall_clock ? SampleClock::kWall : SampleClock::kCpu;
  if (start.interval > Nanoseconds::zero()) info.interval = start.interval;
  info.start = info.end = start.time;
  info.unix_start = start.unix_time;
  info.process_id = start.process_id;
  root_.territory = start.outer_frames ? Territory::kHostEntry : Territory::kVm;
  if (!start.vm_namespace.empty()) {
    mangled_vm_namespace_ = absl::StrCat(start.vm_namespace.size(), start.vm_namespace);
  }
}

void ProfileRecorder::OnEnd(Nanoseconds time) { builder_.info().end = time; }

void ProfileRecorder::OnThread(ThreadId thread, std::string_view name) {
  Thread& known = threads_[thread];
  if (known.name == name) return;
  known.name = name;
  known.track.reset();
}

void ProfileRecorder::OnTick(const Tick& tick) {
  Thread& thread = threads_[tick.thread];
  thread.last_tick_time = tick.time;
  const Path path = NameStack(thread, tick.stack, tick.walk_end);
  StackId stack = path.stack;
  if (const std::optional<FunctionKind> work = WorkOfState(tick.state)) {
    stack = AddWorkLeaf(path, *work);
  } else if (!path.resolved) {
    stack = builder_.AddStack(stack, NoteFrame("(unknown)"));
    ++builder_.info().unresolved_ticks;
  }
  const bool weigh_by_cpu = builder_.info().clock == SampleClock::kCpu;
  const Profile::Sample sample = {
      .time = tick.time,
      .weight = weigh_by_cpu ? tick.cpu_delta : Nanoseconds::zero(),
      .stack = stack,
      .labels = tick.labels.empty() ? LabelSetId::kEmpty
                                    : builder_.AddLabels({tick.labels.begin(), tick.labels.end()}),
      .track = TrackOf(tick.thread, thread),
      .state = tick.state,
  };
  options_.timeline ? builder_.AddSample(sample) : builder_.SumSample(sample);
}

void ProfileRecorder::OnMarker(const MarkerEvent& marker) {
  if (!options_.timeline) return;
  Thread& thread = threads_[marker.thread];
  // A program can compile without end, and its profile should grow only with its samples.
  constexpr uint64_t kMaxUnsampledCompilations = 1000;
  if (marker.kind == MarkerKind::kCompile && thread.last_tick_time < marker.start &&
      ++unsampled_compilations_ > kMaxUnsampledCompilations) {
    return;
  }
  builder_.AddMarker({
      .name = std::string(marker.name),
      .start = marker.start,
      .end = marker.end,
      .track = TrackOf(marker.thread, thread),
      .stack = AddStack(marker.stack),
      .kind = marker.kind == MarkerKind::kGc        ? FunctionKind::kGc
              : marker.kind == MarkerKind::kCompile ? FunctionKind::kCompiler
                                                    : FunctionKind::kOther,
      .detail = std::string(marker.detail),
  });
}

void ProfileRecorder::OnDeopt(const DeoptEvent& deopt) {
  auto* entry = index_.space().FindCode(deopt.code.start);
  FrameId frame;
  if (entry == nullptr) {
    const FunctionId unknown =
        builder_.AddFunction({.name = "(unknown)", .script = builder_.AddScript(deopt.url)});
    frame = builder_.AddFrame({unknown, Tier::kOptimized, deopt.line, deopt.column});
  } else {
    const FunctionInfo& function = entry->code.Positions().FunctionOf(deopt.inlining);
    frame = CodeFrame(entry->code.info.kind,
                      deopt.line == kNoPosition
                          ? SourcePosition{&function, function.line, function.column}
                          : SourcePosition{&function, deopt.line, deopt.column});
  }
  builder_.AddSite(
      {Profile::SiteKind::kDeopt, frame, std::string(deopt.type), std::string(deopt.reason)});
}

void ProfileRecorder::AddMegamorphicSite(Address address, int line, int column,
                                         std::string_view cache, std::string_view property) {
  auto* entry = index_.space().FindCode(address);
  if (entry == nullptr) return;
  const auto frames = entry->code.Positions().At(address - entry->range.start);
  const SourcePosition position =
      frames.size() > 1 ? frames.back() : SourcePosition{frames[0].function, line, column};
  // One site, whichever tier ran it.
  Profile::Frame frame = partial()[CodeFrame(entry->code.info.kind, position)];
  frame.tier = Tier::kNone;
  builder_.AddSite({Profile::SiteKind::kMegamorphic, builder_.AddFrame(frame), std::string(cache),
                    std::string(property)});
}

void ProfileRecorder::AddWait(ThreadId thread, Nanoseconds start, Nanoseconds length) {
  const Profile::Sample sample = {.time = start,
                                  .weight = length,
                                  .track = TrackOf(thread, threads_[thread]),
                                  .state = VmState::kIdle};
  options_.timeline ? builder_.AddSample(sample) : builder_.SumSample(sample);
}

void ProfileRecorder::OnTicksDropped(ThreadId, DropReason, uint64_t count) {
  builder_.info().dropped_ticks += count;
}

StackId ProfileRecorder::AddStack(RawStack stack, WalkEnd walk_end) {
  Path path = RootOf(walk_end);
  for (size_t i = stack.size(); i-- > 0;) path = Extend(path, stack[i]);
  return path.stack;
}

Profile ProfileRecorder::Take() {
  Profile::Info next = builder_.info();
  if (next.unix_start != Nanoseconds::zero()) next.unix_start += next.end - next.start;
  next.start = next.end;
  next.dropped_ticks = next.unresolved_ticks = 0;

  Profile profile = std::exchange(builder_, ProfileBuilder()).Build();
  builder_.info() = std::move(next);
  code_frames_.clear();
  native_frames_.clear();
  scripts_.clear();
  unsampled_compilations_ = 0;
  for (auto& [id, thread] : threads_) {
    thread.track.reset();
    thread.paths = std::vector<Path>();
  }
  return profile;
}

ProfileRecorder::Path ProfileRecorder::RootOf(WalkEnd walk_end) {
  Path root = root_;
  if (const char* note = FailedWalkNote(walk_end)) {
    root.stack = root.cause = builder_.AddStack(StackId::kEmpty, NoteFrame(note));
  }
  return root;
}

ProfileRecorder::Path ProfileRecorder::NameStack(Thread& thread, RawStack stack, WalkEnd walk_end) {
  const Path root = RootOf(walk_end);
  std::vector<Path>& paths = thread.paths;
  if (paths.empty() || paths[0].stack != root.stack || thread.index_version != index_.version()) {
    paths.assign(1, root);
    thread.index_version = index_.version();
  }
  paths.resize(std::min(paths.size(), SharedOuterFrames(stack, thread.last_stack) + 1));
  while (paths.size() <= stack.size()) {
    paths.push_back(Extend(paths.back(), stack[stack.size() - paths.size()]));
  }
  thread.last_stack.assign(stack.begin(), stack.end());
  return paths.back();
}

ProfileRecorder::Path ProfileRecorder::Extend(Path path, Address address) {
  path.resolved = true;
  if (auto* entry = index_.space().FindCode(address)) {
    ExtendWithCode(path, entry->code, address - entry->range.start);
  } else if (address == kOmittedFrames) {
    path.stack = path.cause = builder_.AddStack(path.stack, NoteFrame("(frames omitted)"));
  } else if (path.territory == Territory::kVm && HidesVmFrames()) {
    path.resolved = index_.space().InLibrary(address);
  } else if (const auto place = index_.space().Find(address); place.native) {
    ExtendWithNative(path, *place.native, address, place.offset);
  } else {
    path.resolved = false;
  }
  return path;
}

void ProfileRecorder::ExtendWithCode(Path& path, CodeIndex::Code& code, Address offset) {
  const CodeKind kind = code.info.kind;
  if (kind == CodeKind::kStub && !options_.vm_frames) return;
  const auto [known, is_new] = code_frames_.try_emplace({code.serial, offset});
  if (is_new) {
    for (const SourcePosition& position : code.Positions().At(offset)) {
      known->second.push_back(
          CodeFrame(position.is_inlined_builtin ? CodeKind::kBuiltin : kind, position));
    }
  }
  for (const FrameId frame : known->second) path.stack = builder_.AddStack(path.stack, frame);
  if (kind == CodeKind::kStub) return;
  path.cause = path.stack;
  path.in_script = true;
  if (kind == CodeKind::kHostFunction) {
    path.territory = Territory::kHostEntry;
  } else if (kind != CodeKind::kHostPhase) {
    path.territory = Territory::kVm;
  }
}

void ProfileRecorder::ExtendWithNative(Path& path, const NativeCode& code, Address address,
                                       Address offset) {
  if (code.index >= native_functions_.size()) native_functions_.resize(code.index + 1);
  NativeFunction& known = native_functions_[code.index];
  if (!known.in_vm) {
    known.in_vm = code.symbol && IsInNamespace(code.symbol->name, mangled_vm_namespace_);
  }
  if (*known.in_vm && path.territory == Territory::kHost) path.territory = Territory::kVm;
  if (!*known.in_vm && path.territory == Territory::kHostEntry) path.territory = Territory::kHost;

  // If the stream names no namespace, the host's frames cannot be told from the VM's.
  const bool is_host = !mangled_vm_namespace_.empty() && path.territory == Territory::kHost;
  if (!is_host && HidesVmFrames()) return;

  const auto [frames, is_new] = native_frames_.try_emplace({&code, offset});
  if (is_new) frames->second = NativeFramesAt(code, address, offset);
  for (const FrameId frame : frames->second) path.stack = builder_.AddStack(path.stack, frame);
  if (is_host && !frames->second.empty()) path.cause = path.stack;
}

ProfileRecorder::Frames ProfileRecorder::NativeFramesAt(const NativeCode& code, Address address,
                                                        Address offset) {
  Frames frames;
  const auto add = [&](std::string name, const FunctionInfo& function, int line) {
    if (name.empty()) return;
    const FunctionId id = builder_.AddFunction(
        {.name = std::move(name),
         .kind = FunctionKind::kNative,
         .script = builder_.AddScript(function.script ? function.script->url : code.library),
         .line = function.line,
         .library = std::string(function.script ? FileNameOf(code.library) : "")});
    frames.push_back(builder_.AddFrame({.function = id, .line = line}));
  };
  std::optional<std::string>& own_name = native_functions_[code.index].name;
  if (!own_name) own_name = NameOfNativeCode(code);
  const CodePositions* const source =
      options_.native_lines ? index_.NativeSource(code, address, offset) : nullptr;
  if (!source) {
    add(*own_name, FunctionInfo(), kNoPosition);
    return frames;
  }
  // The thunk of a std::function is named after its callable, and gives way to that if it is here.
  bool shows_only_thunk = false;
  for (const SourcePosition& position : source->At(0)) {
    const FunctionInfo& function = *position.function;
    const bool forwards = function.script && OnlyForwardsCalls(function.name, function.script->url);
    if (&function == &source->FunctionOf(InliningId::kNone)) {
      add(*own_name, function, position.line);
      shows_only_thunk = forwards && !frames.empty();
      continue;
    }
    if (forwards || (HidesVmFrames() && IsInNamespace(function.name, mangled_vm_namespace_))) {
      continue;
    }
    const std::string name = Demangle(function.name);
    if (std::exchange(shows_only_thunk, false) && IsCallOperator(name)) {
      frames.clear();
      add(*own_name, function, position.line);
    } else {
      add(ShortenedName(name), function, position.line);
    }
  }
  return frames;
}

StackId ProfileRecorder::AddWorkLeaf(const Path& path, FunctionKind work) {
  const FrameId leaf = builder_.AddSpecialFrame(work);
  // Viewers know "(idle)" only under the root, and the host's event loop explains nothing.
  if (work == FunctionKind::kIdle && !path.in_script) {
    return builder_.AddStack(StackId::kEmpty, leaf);
  }
  StackId stack = builder_.AddStack(path.cause, leaf);
  if (!options_.vm_frames) return stack;

  std::vector<FrameId> workers;
  for (StackId id = path.stack; id != path.cause; id = partial()[id].caller) {
    workers.push_back(partial()[id].frame);
  }
  for (size_t i = workers.size(); i-- > 0;) stack = builder_.AddStack(stack, workers[i]);
  return stack;
}

FrameId ProfileRecorder::CodeFrame(CodeKind kind, const SourcePosition& position) {
  const FunctionInfo& function = *position.function;
  const ScriptId script = function.script ? ScriptOf(function.script) : ScriptId::kNone;
  return builder_.AddFrame({
      .function = builder_.AddFunction({.name = function.name,
                                        .kind = FunctionKindOfCode(kind),
                                        .script = script,
                                        .line = function.line,
                                        .column = function.column}),
      .tier = TierOfCode(kind),
      .line = position.line,
      .column = position.column,
  });
}

// Scripts with one URL are the same script only if they have the same text.
ScriptId ProfileRecorder::ScriptOf(const std::shared_ptr<const ScriptInfo>& info) {
  if (info->source.empty()) return builder_.AddScript(info->url);
  const std::shared_ptr<const std::string> source(info, &info->source);
  ScriptId& known = scripts_.try_emplace(source, ScriptId::kNone).first->second;
  if (known == ScriptId::kNone) {
    known = builder_.AddScript(
        {.url = info->url, .source = source, .version = exporter::SourceChecksum(*source)});
  }
  return known;
}

FrameId ProfileRecorder::NoteFrame(std::string name) {
  return builder_.AddFrame(
      {.function = builder_.AddFunction({.name = std::move(name), .kind = FunctionKind::kOther})});
}

TrackId ProfileRecorder::TrackOf(ThreadId id, Thread& thread) {
  if (!thread.track) {
    thread.track =
        builder_.AddTrack(thread.name.empty() ? absl::StrCat("thread ", id) : thread.name, id);
  }
  return *thread.track;
}

}  // namespace tickvm
