#include "tools/tickvm/console.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "tickvm/status_macros.h"

namespace tickvm::shell {
namespace {

constexpr char kFormatScript[] =
#include "format_script.inc"
    ;

constexpr std::string_view kBuiltInNames[] = {
    "Array", "ArrayBuffer", "BigInt", "Boolean",    "DataView", "Date",    "Error",
    "JSON",  "Map",         "Math",   "Number",     "Object",   "RegExp",  "Reflect",
    "Set",   "String",      "Symbol", "Uint8Array", "WeakMap",  "WeakRef", "WeakSet"};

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

absl::Status Console::Install() {
  for (const std::string_view name : kBuiltInNames) {
    built_ins_.push_back(TICKVM_TRY(vm_.Get(vm_.global(), name)));
  }
  const Value console = vm_.NewObject();
  const std::pair<std::string, HostFunction> methods[] = {
      {"log", std::bind_front(&Console::Log, this, Stream::kOutput)},
      {"info", std::bind_front(&Console::Log, this, Stream::kOutput)},
      {"debug", std::bind_front(&Console::Log, this, Stream::kOutput)},
      {"error", std::bind_front(&Console::Log, this, Stream::kError)},
      {"warn", std::bind_front(&Console::Log, this, Stream::kError)},
      {"time", std::bind_front(&Console::Time, this)},
      {"timeEnd", std::bind_front(&Console::TimeEnd, this)}};
  for (const auto& [name, method] : methods) {
    TICKVM_TRY(vm_.Set(console, name, vm_.NewFunction("console." + name, method)));
  }
  return vm_.Set(vm_.global(), "console", console);
}

absl::Status Console::LoadFormatter() {
  std::vector<std::string_view> names(std::begin(kBuiltInNames), std::end(kBuiltInNames));
  std::vector<Value> values = built_ins_;
  names.emplace_back("peekPromise");
  values.push_back(vm_.NewFunction("peekPromise", PeekPromise));
  const Value script = TICKVM_TRY(vm_.CompileFunction(kFormatScript, "tickvm:console", names));
  formatter_ = TICKVM_TRY(vm_.Call(script, values));
  return absl::OkStatus();
}

absl::StatusOr<std::string> Console::Format(absl::Span<const Value> values) {
  const bool has_specifiers =
      values.size() > 1 && values[0].AsString().value_or("").find('%') != std::string::npos;
  if (has_specifiers || !std::all_of(values.begin(), values.end(), PrintsAsItsString)) {
    if (formatter_.IsUndefined()) TICKVM_TRY(LoadFormatter());
    return vm_.ToString(TICKVM_TRY(vm_.Call(formatter_, values)));
  }
  std::string line;
  for (const Value& value : values) {
    if (&value != values.data()) line += ' ';
    line += TICKVM_TRY(vm_.ToString(value));
  }
  return line;
}

absl::StatusOr<Value> Console::PrintLine(Stream stream, std::string line) {
  line += '\n';
  TICKVM_TRY(print_(stream, line));
  return Value();
}

absl::StatusOr<Value> Console::Log(Stream stream, const HostCall& call) {
  return PrintLine(stream, TICKVM_TRY(Format(call.arguments())));
}

absl::StatusOr<Value> Console::Time(const HostCall& call) {
  const std::string label = TICKVM_TRY(LabelOf(call));
  if (timers_.try_emplace(label, std::chrono::steady_clock::now()).second) return Value();
  return PrintLine(Stream::kError,
                   "Warning: Label '" + label + "' already exists for console.time()");
}

absl::StatusOr<Value> Console::TimeEnd(const HostCall& call) {
  const std::string label = TICKVM_TRY(LabelOf(call));
  const auto timer = timers_.extract(label);
  if (timer.empty()) {
    return PrintLine(Stream::kError,
                     "Warning: No such label '" + label + "' for console.timeEnd()");
  }
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - timer.mapped()).count();
  return PrintLine(Stream::kOutput, seconds < 1
                                        ? absl::StrFormat("%s: %.3fms", label, seconds * 1e3)
                                        : absl::StrFormat("%s: %.3fs", label, seconds));
}

}  // namespace tickvm::shell
