#include "log/replay.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "log/v8_positions.h"

namespace tickvm {
namespace {

class DecodedPositions final : public PositionTable {
 public:
  explicit DecodedPositions(std::vector<LineEntry> lines) : lines_(std::move(lines)) {}
  std::vector<LineEntry> Decode() const override { return lines_; }

 private:
  std::vector<LineEntry> lines_;
};

// The built-ins by which V8 gets from one function to the next.
bool IsV8Glue(std::string_view builtin) {
  constexpr std::string_view kPrefixes[] = {
      "Interpreter", "Baseline",      "JSEntry", "JSConstruct", "JSBuiltinsConstruct",
      "JSRunMicro",  "CallFunction_", "Call_",   "CEntry",      "AdaptorWithBuiltin"};
  return std::any_of(std::begin(kPrefixes), std::end(kPrefixes),
                     [&](std::string_view prefix) { return builtin.starts_with(prefix); });
}

CodeKind KindOfV8Code(const CodeRecord& code) {
  if (code.function) {
    if (code.state == CodeState::kBaseline) return CodeKind::kBaseline;
    return code.state >= CodeState::kMaglev ? CodeKind::kOptimized : CodeKind::kInterpreted;
  }
  if (code.type == "RegExp") return CodeKind::kRegExp;
  if (code.type == "Callback") return CodeKind::kHostFunction;
  const bool is_glue = code.type == "Builtin"
                           ? IsV8Glue(code.name)
                           : code.type == "Stub" || code.type.ends_with("Handler");
  return is_glue ? CodeKind::kStub : CodeKind::kBuiltin;
}

// Where the name ends in "name url", though both may hold spaces.
size_t GuessNameLength(std::string_view text) {
  if (text.starts_with(' ')) return 0;
  const size_t path = std::min(text.find(" /"), text.find(":/"));
  return std::min(text.rfind(' ', path), text.size());
}

class Replayer final : public RecordHandler {
 public:
  Replayer(SymbolizerOptions symbols, RecorderOptions options)
      : index_(std::move(symbols)), recorder_(index_, std::move(options)) {
    recorder_.OnThread(0, "main");  // V8 logs one thread and gives it no id.
  }

  Profile Finish() {
    // V8 sleeps for its interval between two samples, so they come up to several times later.
    if (is_v8_log_ && ticks_ > 1 && last_tick_ > first_tick_) {
      recorder_.info().interval = (last_tick_ - first_tick_) / (ticks_ - 1);
    }
    return recorder_.Take();
  }

  void OnStart(const StreamStart& start) override {
    is_v8_log_ = start.process_id == 0;
    recorder_.OnStart(start);
  }

  void OnEnd(Nanoseconds time) override { recorder_.OnEnd(time); }
  void OnLibrary(const SharedLibrary& library) override { index_.OnLibraryLoaded(library); }

  void OnCode(const CodeRecord& code) override {
    FlushV8Code();
    if (code.details == nullptr) {
      v8_code_ = {code.range, KindOfV8Code(code), code.function.has_value(), code.name};
      return;
    }
    auto function = std::make_shared<FunctionInfo>(code.details->function);
    if (const auto it = scripts_.find(code.details->script); it != scripts_.end()) {
      function->script = it->second->info();
    }
    index_.OnCodeCreated(code.range, {code.details->kind, std::move(function),
                                      std::make_shared<DecodedPositions>(code.details->lines)});
  }

  void OnCodeMove(Address from, Address to) override {
    FlushV8Code();
    index_.OnCodeMoved(from, to);
  }

  void OnCodeDelete(Address start) override {
    FlushV8Code();
    index_.OnCodeDeleted(start);
  }

  void OnScript(uint32_t id, EscapedText url, EscapedText source) override {
    auto script = std::make_shared<LoggedScript>(ScriptInfo{id, url.Unescape(), source.Unescape()});
    scripts_by_url_[script->info()->url] = script->info();
    scripts_[id] = std::move(script);
  }

  void OnSourceInfo(const SourceInfoRecord& record) override {
    const auto it = scripts_.find(record.script);
    if (!v8_code_ || v8_code_->range.start != record.code || it == scripts_.end()) return;
    const bool is_machine_code = v8_code_->kind != CodeKind::kInterpreted;
    FlushV8Code(it->second->info(),
                std::make_shared<V8PositionTable>(record, it->second, is_machine_code));
  }

  void OnThread(ThreadId thread, std::string_view name) override {
    recorder_.OnThread(thread, name);
  }

  void OnTick(const TickRecord& record) override {
    last_tick_ = record.tick.time;
    if (ticks_++ == 0) first_tick_ = last_tick_;
    if (record.excluded) return;
    FlushV8Code();
    Tick tick = record.tick;
    if (tick.stack.size() == 1 && tick.stack[0] == 0) tick.stack = {};
    if (tick.walk_end == WalkEnd::kTooDeep &&
        std::find(tick.stack.begin(), tick.stack.end(), kOmittedFrames) == tick.stack.end()) {
      marked_stack_.assign(tick.stack.begin(), tick.stack.end());
      marked_stack_.push_back(kOmittedFrames);
      tick.stack = marked_stack_;
    }
    recorder_.OnTick(tick);
  }

  void OnSignalSource(SignalSource source) override { recorder_.OnSignalSource(source); }

  void OnMarker(const MarkerEvent& marker) override { recorder_.OnMarker(marker); }

  void OnTicksDropped(ThreadId thread, DropReason reason, uint64_t count) override {
    recorder_.OnTicksDropped(thread, reason, count);
  }

 private:
  // V8 gives a code's script and positions only in the records after it.
  struct V8Code {
    AddressRange range;
    CodeKind kind;
    bool is_script;
    std::string name;
  };

  void FlushV8Code(std::shared_ptr<const ScriptInfo> script = nullptr,
                   std::shared_ptr<const PositionTable> positions = nullptr) {
    if (!v8_code_) return;
    auto function = std::make_shared<FunctionInfo>();
    if (v8_code_->is_script) {
      *function = ParseV8Function(v8_code_->name, std::move(script));
    } else {
      function->name = (v8_code_->kind == CodeKind::kRegExp ? "RegExp: " : "") + v8_code_->name;
    }
    index_.OnCodeCreated(v8_code_->range,
                         {v8_code_->kind, std::move(function), std::move(positions)});
    v8_code_.reset();
  }

  // Splits "name url:line:column".
  FunctionInfo ParseV8Function(const std::string& whole, std::shared_ptr<const ScriptInfo> script) {
    std::string_view text = whole;
    const std::optional<LineEntry> place = TakeLineAndColumn(text);
    if (!place) return {.name = whole, .script = std::move(script)};

    size_t name_length;
    if (script && text.size() > script->url.size() && text.ends_with(script->url) &&
        text[text.size() - script->url.size() - 1] == ' ') {
      name_length = text.size() - script->url.size() - 1;
    } else {
      name_length = GuessNameLength(text);
      const std::string url(text.substr(std::min(name_length + 1, text.size())));
      std::shared_ptr<const ScriptInfo>& known = scripts_by_url_[url];
      if (known == nullptr) known = std::make_shared<ScriptInfo>(ScriptInfo{0, url, ""});
      script = known;
    }
    return {whole.substr(0, name_length), std::move(script), place->line, place->column};
  }

  CodeIndex index_;
  ProfileRecorder recorder_;
  absl::flat_hash_map<uint32_t, std::shared_ptr<LoggedScript>> scripts_;
  absl::flat_hash_map<std::string, std::shared_ptr<const ScriptInfo>> scripts_by_url_;
  std::optional<V8Code> v8_code_;
  std::vector<Address> marked_stack_;
  bool is_v8_log_ = true;
  int64_t ticks_ = 0;
  Nanoseconds first_tick_{};
  Nanoseconds last_tick_{};
};

}  // namespace

absl::StatusOr<Profile> ReplayLog(InputFile& input, const ReadOptions& read,
                                  SymbolizerOptions symbols, RecorderOptions recorder) {
  Replayer replayer(std::move(symbols), std::move(recorder));
  const absl::StatusOr<ReadCounts> counts = ReadLog(input, read, replayer);
  if (!counts.ok()) return counts.status();
  return replayer.Finish();
}

}  // namespace tickvm
