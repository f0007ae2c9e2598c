#include "profiler/stream/tick_log_writer.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <chrono>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace tickvm {
namespace {

constexpr int kLogFormatVersion = 1;
constexpr size_t kLogFlushBytes = 256 * 1024;
// Above all of user space, and within the integers that JavaScript holds exactly.
constexpr uint64_t kFirstFunctionAddress = uint64_t{1} << 48;

struct LoggedKind {
  std::string_view type;
  std::string_view marker;  // Only script code has one.
};

// Indexed by CodeKind.
constexpr LoggedKind kLoggedKinds[kCodeKindCount] = {
    {"JS", "~"},    {"JS", "^"},      {"JS", "*"},   {"Builtin", ""},
    {"RegExp", ""}, {"Callback", ""}, {"Phase", ""}, {"Stub", ""}};

int64_t LoggedMicroseconds(Nanoseconds time) {
  return std::chrono::duration_cast<std::chrono::microseconds>(time).count();
}

absl::Status LogWriteError(const std::string& path, int error) {
  return absl::ErrnoToStatus(error, absl::StrCat("cannot write ", path));
}

}  // namespace

absl::StatusOr<std::unique_ptr<TickLogWriter>> TickLogWriter::Create(const std::string& path) {
  using platform::OwnedDescriptor;
  OwnedDescriptor file = path == "-"
                             ? OwnedDescriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0))
                             : OwnedDescriptor::Open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (file.Find() < 0) return LogWriteError(path, errno);
  return std::make_unique<TickLogWriter>(path, std::move(file));
}

template <typename... Fields>
void TickLogWriter::Begin(std::string_view record, const Fields&... fields) {
  buffer_ += record;
  (Field(fields), ...);
}

template <typename... Fields>
void TickLogWriter::Record(std::string_view record, const Fields&... fields) {
  Begin(record, fields...);
  EndRecord();
}

void TickLogWriter::OnStart(const StreamStart& start) {
  start_ = start.time;
  Record("v8-version", 14, 6, 202, 34, 0);
  Record("tickvm-log", kLogFormatVersion, start.process_id, start.time.count(),
         start.unix_time.count(), start.interval.count(), start.wall_clock ? "wall" : "cpu",
         start.vm_namespace, start.outer_frames);
  Record("profiler", "begin", LoggedMicroseconds(start.interval));
}

void TickLogWriter::OnEnd(Nanoseconds time) {
  Record("tickvm-end", (time - start_).count());
  Record("profiler", "end");
  Flush();
  closed_ = true;
  if (const int error = file_.Close(); error_ == 0) error_ = error;
}

void TickLogWriter::OnLibraryLoaded(const SharedLibrary& library) {
  if (!library.build_id.empty()) Record("build-id", library.build_id);
  if (library.checksum) Record("file-checksum", Hex{static_cast<uint32_t>(*library.checksum)});
  Record("shared-library", library.path, Hex{library.range.start}, Hex{library.range.end}, 0);
}

uint32_t TickLogWriter::MentionScript(const FunctionInfo& function) {
  const ScriptInfo* const script = function.script.get();
  if (script == nullptr) return 0;
  if (NumberOf(function.script).second) {
    Record("script-source", script->id, script->url, script->source);
  }
  return script->id;
}

void TickLogWriter::WriteInlinings(const CodePositions& positions) {
  if (positions.inlinings().empty()) return;
  for (const Inlining& inlining : positions.inlinings()) {
    const FunctionInfo& callee = *inlining.function;
    const uint32_t script = MentionScript(callee);
    Record("inlining", static_cast<uint32_t>(inlining.parent), inlining.line, inlining.column,
           script, callee.line, callee.column, callee.name, inlining.is_builtin ? 1 : 0);
  }
  Begin("inlined-lines");
  for (const LineEntry& entry : positions.entries()) Field(static_cast<uint32_t>(entry.inlining));
  EndRecord();
}

void TickLogWriter::OnCodeCreated(AddressRange range, const CodeInfo& info) {
  const FunctionInfo& function = *info.function;
  const uint32_t script_id = MentionScript(function);
  CodePositions positions(info);
  WriteInlinings(positions);
  Begin("code-info", static_cast<int>(info.kind), script_id, function.line, function.column,
        function.name);
  for (const LineEntry& entry : positions.entries()) {
    Begin("", entry.code_offset, entry.line, entry.column);
  }
  EndRecord();
  WriteCodeCreation(range, info.kind, info.function);

  if (positions.inlinings().empty()) return code_with_inlinings_.Evict(range);
  auto code =
      std::make_unique<CodeWithInlinings>(CodeWithInlinings{info.kind, std::move(positions)});
  WriteStandIns(*code);
  code_with_inlinings_.Add(range, std::move(code));
}

void TickLogWriter::WriteCodeCreation(AddressRange range, CodeKind kind,
                                      const std::shared_ptr<const FunctionInfo>& function) {
  const LoggedKind& logged = kLoggedKinds[static_cast<size_t>(kind)];
  const Hex identity{kFirstFunctionAddress + NumberOf(function).first * sizeof(Address)};
  Begin("code-creation", logged.type, 0, microseconds_, Hex{range.start},
        static_cast<int64_t>(range.size()));
  if (!logged.marker.empty()) {
    const ScriptInfo* const script = function->script.get();
    return Record("",
                  absl::StrCat(function->name, " ", script ? script->url : "", ":", function->line,
                               ":", function->column),
                  identity, logged.marker);
  }
  // Reports put the type before the name themselves.
  std::string_view name = function->name;
  if (const std::string prefix = std::string(logged.type) + ": "; name.starts_with(prefix)) {
    name.remove_prefix(prefix.size());
  }
  // They number code that has another's name, unless it has a function.
  range.start >= kFirstStandIn ? Record("", name, identity, "") : Record("", name);
}

void TickLogWriter::WriteStandIns(const CodeWithInlinings& code) {
  for (const Inlining& call : code.positions.inlinings()) {
    const CodeKind kind = call.is_builtin ? CodeKind::kBuiltin : code.kind;
    NumberOf(call.function);
    auto& written = numbered_[call.function.get()].has_stand_in;
    if (written.test(static_cast<size_t>(kind))) continue;
    written.set(static_cast<size_t>(kind));
    const Address address = StandInFor(call.function.get(), kind);
    WriteCodeCreation({address, address + 1}, kind, call.function);
  }
}

Address TickLogWriter::StandInFor(const FunctionInfo* function, CodeKind kind) const {
  return kFirstStandIn + numbered_.at(function).number * kCodeKindCount + static_cast<size_t>(kind);
}

void TickLogWriter::AddStandIns(RawStack stack) {
  logged_stack_.clear();
  for (const Address address : stack) {
    if (const auto* const found = code_with_inlinings_.Find(address)) {
      const auto frames = found->code->positions.At(address - found->range.start);
      for (size_t i = frames.size() - 1; i > 0; --i) {
        const CodeKind kind = frames[i].is_inlined_builtin ? CodeKind::kBuiltin : found->code->kind;
        logged_stack_.push_back(StandInFor(frames[i].function, kind));
      }
    }
    logged_stack_.push_back(address);
  }
}

void TickLogWriter::OnCodeMoved(Address from, Address to) {
  Record("code-move", Hex{from}, Hex{to});
  code_with_inlinings_.Move(from, to);
}

void TickLogWriter::OnCodeDeleted(Address start) {
  Record("code-delete", Hex{start});
  code_with_inlinings_.Remove(start);
}

void TickLogWriter::OnThread(ThreadId thread, std::string_view name) {
  Record("thread", thread, name);
}

void TickLogWriter::OnSignalSource(SignalSource source) {
  Record("signal-source", static_cast<int>(source));
}

void TickLogWriter::OnTick(const Tick& tick) {
  Begin("tick-info", (tick.time - start_).count(), tick.cpu_delta.count(), tick.thread,
        static_cast<int>(tick.walk_end));
  for (const Label& label : tick.labels) Begin("", label.key, label.value);
  EndRecord();
  microseconds_ = LoggedMicroseconds(tick.time - start_);
  AddStandIns(tick.stack);
  if (logged_stack_.empty()) logged_stack_.push_back(0);
  Record("tick", Hex{logged_stack_[0]}, microseconds_, 0, Hex{0}, static_cast<int>(tick.state),
         RawStack(logged_stack_).subspan(1));
}

void TickLogWriter::OnMarker(const MarkerEvent& marker) {
  Record("marker", static_cast<int>(marker.kind), marker.thread, (marker.start - start_).count(),
         (marker.end - start_).count(), marker.name, marker.detail, marker.stack);
}

void TickLogWriter::OnDeopt(const DeoptEvent& deopt) {
  constexpr int kNoSourceOffset = -1;
  // V8 counts inlinings from 0, and has -1 for none.
  Record("code-deopt", LoggedMicroseconds(deopt.time - start_),
         static_cast<int64_t>(deopt.code.size()), Hex{deopt.code.start},
         static_cast<int64_t>(deopt.inlining) - 1, kNoSourceOffset, deopt.type,
         absl::StrCat("<", std::string(deopt.url), ":", deopt.line, ":", deopt.column, ">"),
         deopt.reason);
}

void TickLogWriter::OnTicksDropped(ThreadId thread, DropReason reason, uint64_t count) {
  Record("ticks-dropped", thread, static_cast<int>(reason), static_cast<int64_t>(count));
}

void TickLogWriter::Flush() {
  if (error_ == 0 && !closed_ && !buffer_.empty())
    error_ = platform::WriteAll(file_.Find(), buffer_);
  buffer_.clear();
}

absl::Status TickLogWriter::status() const { return LogWriteError(path_, error_); }

void TickLogWriter::Field(std::string_view text) {
  buffer_ += ',';
  for (const char c : text) {
    if (c == '\\') {
      buffer_ += "\\\\";
    } else if (c == '\n') {
      buffer_ += "\\n";
    } else if (c == ',' || c == '\x7f' || static_cast<unsigned char>(c) < ' ') {
      absl::StrAppendFormat(&buffer_, "\\x%02X", c);
    } else {
      buffer_ += c;
    }
  }
}

void TickLogWriter::Field(int64_t number) {
  char text[24] = ",";
  buffer_.append(text, std::to_chars(text + 1, std::end(text), number).ptr);
}

void TickLogWriter::Field(Hex address) {
  char text[24] = ",0x";
  buffer_.append(text, std::to_chars(text + 3, std::end(text), address.value, 16).ptr);
}

void TickLogWriter::Field(RawStack stack) {
  for (const Address address : stack) Field(Hex{address});
}

void TickLogWriter::EndRecord() {
  buffer_ += '\n';
  if (buffer_.size() >= kLogFlushBytes) Flush();
}

std::pair<uint64_t, bool> TickLogWriter::NumberOf(std::shared_ptr<const void> object) {
  if (numbered_.size() > sweep_at_) {
    absl::erase_if(numbered_, [](const auto& entry) { return entry.second.object.expired(); });
    sweep_at_ = 2 * numbered_.size() + 1024;
  }
  Numbered& known = numbered_[object.get()];
  const bool is_new = known.object.expired();
  if (is_new) known = {object, next_number_++};
  return {known.number, is_new};
}

}  // namespace tickvm
