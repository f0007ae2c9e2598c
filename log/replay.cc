#include "log/replay.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "log/logged_code.h"
#include "log/v8_tick_clock.h"
#include "profiler/io/text.h"

namespace tickvm {
namespace {

class Replayer final : public RecordHandler {
 public:
  Replayer(const ReadOptions& read, SymbolizerOptions symbols, RecorderOptions options)
      : read_(read), index_(std::move(symbols)), recorder_(index_, std::move(options)) {
    recorder_.OnThread(0, "main");  // V8 logs one thread and gives it no id.
    recorder_.info().clock = SampleClock::kWall;
  }

  Profile Finish() {
    code_.Flush();
    if (v8_clock_) recorder_.info().interval = v8_clock_->interval();
    recorder_.info().facts.inlined_frames = !code_.lacks_inlinings();
    return recorder_.Take();
  }

  void OnPlatform(LogPlatform platform) override { platform_ = platform; }

  void OnStart(const StreamStart& start) override {
    recorder_.OnStart(start);
    start_ = start.time;
    if (start.process_id == 0) {
      v8_clock_.emplace(recorder_.info().interval, platform_ == LogPlatform::kWindows);
    }
  }

  void OnEnd(Nanoseconds time) override { recorder_.OnEnd(time); }
  void OnLibrary(const SharedLibrary& library) override { index_.OnLibraryLoaded(library); }
  void OnCode(const CodeRecord& code) override {
    if (!IsStandIn(code.range.start)) return code_.AddCode(code);
    has_stand_ins_ = true;
  }
  void OnFunctionMove(Address from, Address to) override { code_.MoveFunction(from, to); }
  void OnSourceInfo(const SourceInfoRecord& record) override { code_.AddSourceInfo(record); }

  void OnScript(uint32_t id, EscapedText url, EscapedText source) override {
    code_.AddScript(id, url, source);
  }

  void OnCodeMove(Address from, Address to) override {
    code_.Flush();
    index_.OnCodeMoved(from, to);
  }

  void OnCodeDelete(Address start) override {
    code_.Flush();
    index_.OnCodeDeleted(start);
  }

  void OnThread(ThreadId thread, std::string_view name) override {
    recorder_.OnThread(thread, name);
  }

  void OnSignalSource(SignalSource source) override { recorder_.OnSignalSource(source); }

  void OnTick(const TickRecord& record) override {
    Tick tick = record.tick;
    if (const auto wait = v8_clock_ ? v8_clock_->AddTick(tick.time) : std::nullopt) {
      if (KeepsWaits()) recorder_.AddWait(tick.thread, wait->start, wait->length);
    }
    if (record.excluded) return;
    code_.Flush();
    if (tick.stack.size() == 1 && tick.stack[0] == 0) tick.stack = {};
    if (has_stand_ins_) {
      real_stack_.assign(tick.stack.begin(), tick.stack.end());
      std::erase_if(real_stack_, [this](Address address) { return IsStandIn(address); });
      tick.stack = real_stack_;
    }
    if (tick.walk_end == WalkEnd::kTooDeep &&
        std::find(tick.stack.begin(), tick.stack.end(), kOmittedFrames) == tick.stack.end()) {
      marked_stack_.assign(tick.stack.begin(), tick.stack.end());
      marked_stack_.push_back(kOmittedFrames);
      tick.stack = marked_stack_;
    }
    recorder_.OnTick(tick);
  }

  void OnDeopt(const DeoptRecord& record) override {
    if (!read_.InRange(static_cast<double>(record.microseconds))) return;
    code_.Flush();
    // "<url:line:column>", and after it " inlined at <...>" for each caller.
    const std::string position = record.position.Unescape();
    std::string_view url = position;
    url = url.substr(0, std::min(url.find("> inlined at <"), url.rfind('>')));
    if (url.starts_with('<')) url.remove_prefix(1);
    const std::optional<LineEntry> place = exporter::TakeLineAndColumn(url);
    const std::string type = record.kind.Unescape();
    const std::string reason = record.reason.Unescape();
    recorder_.OnDeopt({
        .time = start_ + std::chrono::microseconds(record.microseconds),
        .code = {record.code, record.code + record.size},
        .inlining = static_cast<InliningId>(std::max<int64_t>(record.inlining + 1, 0)),
        .url = place ? url : "",
        .line = place ? place->line : kNoPosition,
        .column = place ? place->column : kNoPosition,
        .type = type,
        .reason = reason,
    });
  }

  void OnMegamorphicCache(const CacheRecord& record) override {
    if (!read_.InRange(static_cast<double>(record.microseconds))) return;
    code_.Flush();
    // A keyed access has another key each time.
    recorder_.AddMegamorphicSite(record.address, record.line, record.column, record.type,
                                 record.type.starts_with("Keyed") ? "" : record.key.Unescape());
  }

  void OnMarker(const MarkerEvent& marker) override { recorder_.OnMarker(marker); }

  void OnTicksDropped(ThreadId thread, DropReason reason, uint64_t count) override {
    recorder_.OnTicksDropped(thread, reason, count);
  }

 private:
  bool IsStandIn(Address address) const {
    return !v8_clock_ && address >= kFirstStandIn && address < 2 * kFirstStandIn;
  }

  // Between pairwise ranges the gaps are of our own making.
  bool KeepsWaits() const {
    return !read_.exclude_idle && read_.only_state.value_or(VmState::kIdle) == VmState::kIdle &&
           !read_.only_runtime_timer && read_.timed_range != TimedRange::kPairwise;
  }

  const ReadOptions& read_;
  CodeIndex index_;
  ProfileRecorder recorder_;
  LoggedCode code_{index_};
  LogPlatform platform_ = LogPlatform::kElf;
  Nanoseconds start_{};
  std::optional<V8TickClock> v8_clock_;
  bool has_stand_ins_ = false;
  std::vector<Address> real_stack_;
  std::vector<Address> marked_stack_;
};

}  // namespace

absl::StatusOr<Profile> ReplayLog(InputFile& input, const ReadOptions& read,
                                  SymbolizerOptions symbols, RecorderOptions recorder) {
  Replayer replayer(read, std::move(symbols), std::move(recorder));
  const absl::StatusOr<ReadCounts> counts = ReadLog(input, read, replayer);
  if (!counts.ok()) return counts.status();
  return replayer.Finish();
}

}  // namespace tickvm
