#include "tickvm/profiled_interpreter.h"

#include <string>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "profiler/events/code_table.h"
#include "profiler/events/event_queue.h"
#include "profiler/events/locks.h"
#include "profiler/sampler/thread_registry.h"
#include "profiler/signal/interpreter_link.h"

namespace tickvm {
namespace {

class SingleLineTable final : public PositionTable {
 public:
  explicit SingleLineTable(int line) : line_(line) {}
  std::vector<LineEntry> Decode() const override { return {{.line = line_}}; }

 private:
  int line_;
};

}  // namespace

// One line of one function, known to the profiler as a byte of code at this object's address.
class InterpreterPlace {
 public:
  explicit InterpreterPlace(const InterpreterFrame& frame) {
    auto script =
        std::make_shared<ScriptInfo>(ScriptInfo{.url = std::string(frame.url), .source{}});
    function_ = std::make_shared<FunctionInfo>(
        FunctionInfo{std::string(frame.name), std::move(script), frame.function_line});
    CodeInfo info{frame.native_function ? CodeKind::kHostFunction : CodeKind::kInterpreted,
                  function_, std::make_shared<SingleLineTable>(frame.line)};
    const std::lock_guard lock(profiler_locks.code);
    handle_ = CodeTable::Get().Add({{AddressOf(this), AddressOf(this) + 1}, std::move(info)});
  }
  InterpreterPlace(const InterpreterPlace&) = delete;
  InterpreterPlace& operator=(const InterpreterPlace&) = delete;
  ~InterpreterPlace() {
    const std::lock_guard lock(profiler_locks.code);
    CodeTable::Get().Remove(handle_);
  }

  const FunctionInfo& function() const { return *function_; }

 private:
  std::shared_ptr<const FunctionInfo> function_;
  CodeHandle handle_;
};

class ProfiledInterpreter::State final : public Stack {
 public:
  void Add(const InterpreterFrame& frame) override {
    frames_.push_back({AddressOf(&PlaceOf(frame)), frame.native_function});
  }
  void AddGap() override { frames_.push_back({kOmittedFrames}); }

  void Post() {
    if (ThreadRecord* const thread = ThreadRegistry::ThisThread()) {
      const std::lock_guard lock(profiler_locks.code);
      EventQueue::Get().Post(InterpreterReport{thread, frames_});
    }
    frames_.clear();
    // A program can load new scripts without end.
    constexpr size_t kMaxPlaces = 50'000;
    if (places_.size() > kMaxPlaces) places_.clear();
  }

 private:
  // The text belongs to the place.
  using Key = std::tuple<std::string_view, std::string_view, int, int, Address>;

  static Key KeyOf(const InterpreterFrame& frame) {
    return {frame.name, frame.url, frame.function_line, frame.line, frame.native_function};
  }

  const InterpreterPlace& PlaceOf(InterpreterFrame frame) {
    if (const auto known = places_.find(KeyOf(frame)); known != places_.end()) {
      return *known->second;
    }
    auto place = std::make_unique<InterpreterPlace>(frame);
    frame.name = place->function().name;
    frame.url = place->function().script->url;
    return *places_.emplace(KeyOf(frame), std::move(place)).first->second;
  }

  absl::flat_hash_map<Key, std::unique_ptr<InterpreterPlace>> places_;
  std::vector<ReportedFrame> frames_;
};

ProfiledInterpreter::ProfiledInterpreter(InterpreterOptions options)
    : state_(std::make_unique<State>()) {
  if (ThreadRecord* const thread = ThreadRegistry::ThisThread()) {
    const std::lock_guard lock(profiler_locks.threads);
    thread->interpreter_entry_points = std::move(options.entry_points);
  }
  signal_safe::this_interpreter.request_stack = options.request_stack;
}

ProfiledInterpreter::~ProfiledInterpreter() {
  signal_safe::this_interpreter.request_stack = nullptr;
  ReportStack([](Stack&) {});
}

void ProfiledInterpreter::ReportStack(absl::FunctionRef<void(Stack&)> walk) {
  std::atomic<bool>& is_wanted = signal_safe::this_interpreter.is_stack_wanted;
  if (!is_wanted.load(std::memory_order_relaxed)) return;
  is_wanted = false;
  walk(*state_);
  state_->Post();
}

}  // namespace tickvm
