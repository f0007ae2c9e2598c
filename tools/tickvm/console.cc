#include "tools/tickvm/console.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "tickvm/inspection.h"
#include "tickvm/status_macros.h"

namespace tickvm::shell {
namespace {

constexpr char kFormatScript[] =
#include "format_script.inc"
    ;

// Whether the console prints `value` as String() converts it.
bool PrintsAsItsString(const Value& value) {
  const std::optional<double> number = value.AsNumber();
  if (number) return *number != 0 || !std::signbit(*number);
  return value.type() <= Value::Type::kString;
}

// For format.js: nothing, or a promise's state and result.
absl::StatusOr<Value> PeekPromise(const HostCall& call) {
  const std::optional<PromiseState> state = call[0].promise_state();
  if (!state) return Value();
  return call.vm().NewArray({*state == PromiseState::kPending, *state == PromiseState::kRejected,
                             call[0].promise_result()});
}

absl::StatusOr<std::string> LabelOf(const HostCall& call) {
  return call[0].IsUndefined() ? "default" : call.vm().ToString(call[0]);
}

}  // namespace

Console::Console(Vm& vm, Printer print)
    : vm_(vm), print_(std::move(print)), formatter_(vm, "tickvm:console", kFormatScript) {}

absl::Status Console::Install() {
  TICKVM_TRY(formatter_.CaptureBuiltIns());
  formatter_.AddHelper("peekPromise", PeekPromise);
  formatter_.AddHelper("skipProxies", [](const HostCall& call) { return SkipProxies(call[0]); });
  const Value console = vm_.NewObject();
  const std::pair<std::string, HostFunction> methods[] = {
      {"log", std::bind_front(&Console::Log, this, Stream::kOutput)},
      {"info", std::bind_front(&Console::Log, this, Stream::kOutput)},
      {"debug", std::bind_front(&Console::Log, this, Stream::kOutput)},
      {"error", std::bind_front(&Console::Log, this, Stream::kError)},
      {"warn", std::bind_front(&Console::Log, this, Stream::kError)},
      {"dir", std::bind_front(&Console::LogAs, this, Stream::kOutput, "inspect")},
      {"table", std::bind_front(&Console::LogAs, this, Stream::kOutput, "table")},
      {"trace", std::bind_front(&Console::LogAs, this, Stream::kError, "trace")},
      {"assert", std::bind_front(&Console::Assert, this)},
      {"count", std::bind_front(&Console::Count, this)},
      {"countReset", std::bind_front(&Console::CountReset, this)},
      {"group", std::bind_front(&Console::Group, this)},
      {"groupCollapsed", std::bind_front(&Console::Group, this)},
      {"groupEnd", std::bind_front(&Console::GroupEnd, this)},
      {"time", std::bind_front(&Console::Time, this)},
      {"timeLog", std::bind_front(&Console::ReportTime, this, TimerReport::kLog)},
      {"timeEnd", std::bind_front(&Console::ReportTime, this, TimerReport::kEnd)}};
  for (const auto& [name, method] : methods) {
    TICKVM_TRY(vm_.Set(console, name, vm_.NewFunction("console." + name, method)));
  }
  return vm_.Set(vm_.global(), "console", console);
}

absl::StatusOr<std::string> Console::Format(absl::Span<const Value> values) {
  const bool has_specifiers =
      values.size() > 1 && values[0].AsString().value_or("").find('%') != std::string::npos;
  if (has_specifiers || !std::all_of(values.begin(), values.end(), PrintsAsItsString)) {
    return vm_.ToString(TICKVM_TRY(formatter_.Call("format", values)));
  }
  std::string line;
  for (const Value& value : values) {
    if (&value != values.data()) line += ' ';
    line += TICKVM_TRY(vm_.ToString(value));
  }
  return line;
}

absl::StatusOr<Value> Console::PrintLine(Stream stream, std::string line) {
  if (group_depth_ > 0) {
    const std::string margin(2 * group_depth_, ' ');
    line = margin + absl::StrReplaceAll(line, {{"\n", "\n" + margin}});
  }
  line += '\n';
  TICKVM_TRY(print_(stream, line));
  return Value();
}

absl::StatusOr<Value> Console::Log(Stream stream, const HostCall& call) {
  return PrintLine(stream, TICKVM_TRY(Format(call.arguments())));
}

absl::StatusOr<Value> Console::LogAs(Stream stream, std::string_view function,
                                     const HostCall& call) {
  const Value text = TICKVM_TRY(formatter_.Call(function, call.arguments()));
  return PrintLine(stream, TICKVM_TRY(vm_.ToString(text)));
}

absl::StatusOr<Value> Console::Assert(const HostCall& call) {
  if (call[0].IsTruthy()) return Value();
  const std::string reason = call.size() > 1 ? ": " + TICKVM_TRY(Format(call.arguments(1))) : "";
  return PrintLine(Stream::kError, "Assertion failed" + reason);
}

absl::StatusOr<Value> Console::Count(const HostCall& call) {
  const std::string label = TICKVM_TRY(LabelOf(call));
  return PrintLine(Stream::kOutput, absl::StrCat(label, ": ", ++counts_[label]));
}

absl::StatusOr<Value> Console::CountReset(const HostCall& call) {
  counts_.erase(TICKVM_TRY(LabelOf(call)));
  return Value();
}

absl::StatusOr<Value> Console::Group(const HostCall& call) {
  if (call.size() > 0) TICKVM_TRY(Log(Stream::kOutput, call));
  ++group_depth_;
  return Value();
}

absl::StatusOr<Value> Console::GroupEnd(const HostCall&) {
  if (group_depth_ > 0) --group_depth_;
  return Value();
}

absl::StatusOr<Value> Console::Time(const HostCall& call) {
  const std::string label = TICKVM_TRY(LabelOf(call));
  if (timers_.try_emplace(label, std::chrono::steady_clock::now()).second) return Value();
  return PrintLine(Stream::kError,
                   "Warning: Label '" + label + "' already exists for console.time()");
}

absl::StatusOr<Value> Console::ReportTime(TimerReport report, const HostCall& call) {
  const std::string label = TICKVM_TRY(LabelOf(call));
  const auto timer = timers_.find(label);
  if (timer == timers_.end()) {
    return PrintLine(Stream::kError, "Warning: No such label '" + label + "' for console.time()");
  }
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - timer->second).count();
  std::string line = seconds < 1 ? absl::StrFormat("%s: %.3fms", label, seconds * 1e3)
                                 : absl::StrFormat("%s: %.3fs", label, seconds);
  if (report == TimerReport::kEnd) {
    timers_.erase(timer);
  } else if (call.size() > 1) {
    line += ' ' + TICKVM_TRY(Format(call.arguments(1)));
  }
  return PrintLine(Stream::kOutput, std::move(line));
}

}  // namespace tickvm::shell
