#include "log/record_parser.h"

#include <algorithm>
#include <chrono>
#include <climits>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace tickvm {
namespace {

constexpr uint64_t kOwnFormatVersion = 1;

// V8 cuts a stack here without saying so.
constexpr size_t kV8MaxCallers = 255;

// Some thirty years, so that nanoseconds cannot overflow.
constexpr int64_t kMaxMicroseconds = 1'000'000'000'000'000;

// The most time that one tick may stand for, so that sums of millions cannot overflow.
constexpr Nanoseconds kMaxTickLength = std::chrono::hours(1);

struct FunctionFields {
  std::string_view name;
  Address function;
  std::string_view marker;
};

// Splits "name,function,marker" from the right, because V8 does not escape the commas in a name.
std::optional<FunctionFields> SplitFunctionFields(std::string_view text) {
  constexpr size_t kLongestMarker = 4;
  const size_t last = text.rfind(',');
  if (last == 0 || last == std::string_view::npos) return std::nullopt;
  const size_t before = text.rfind(',', last - 1);
  if (before == std::string_view::npos) return std::nullopt;
  Fields fields(text.substr(before + 1));
  const FunctionFields result = {text.substr(0, before), fields.Unsigned(), fields.Raw()};
  if (!fields.ok() || result.marker.size() > kLongestMarker) return std::nullopt;
  return result;
}

// Looks past decorations, such as those of `o*'`.
CodeState StateOfMarker(std::string_view marker) {
  const size_t at = marker.find_first_of("~^+*");
  switch (at == std::string_view::npos ? '\0' : marker[at]) {
    case '~':
      return CodeState::kInterpreted;
    case '^':
      return CodeState::kBaseline;
    case '+':
      return CodeState::kMaglev;
    case '*':
      return CodeState::kOptimized;
    default:
      return CodeState::kUnmarked;
  }
}

Nanoseconds ParseTickLength(Fields& fields) {
  return std::clamp(Nanoseconds(fields.Signed()), Nanoseconds::zero(), kMaxTickLength);
}

uint32_t ParseId(Fields& fields) { return fields.Unsigned(UINT32_MAX); }
int ParsePosition(Fields& fields) { return fields.Unsigned(INT_MAX); }
InliningId ParseInliningId(Fields& fields) { return static_cast<InliningId>(ParseId(fields)); }

FunctionDetails ParseFunctionDetails(Fields& fields) {
  FunctionDetails function;
  function.script = ParseId(fields);
  function.info.line = ParsePosition(fields);
  function.info.column = ParsePosition(fields);
  function.info.name = fields.Text().Unescape();
  return function;
}

}  // namespace

RecordParser::Method RecordParser::MethodFor(std::string_view record) {
  // The most frequent come first.
  static constexpr std::pair<std::string_view, Method> kMethods[] = {
      {"tick", &RecordParser::ParseTick},
      {"tick-info", &RecordParser::ParseTickDetails},
      {"code-creation", &RecordParser::ParseCode},
      {"code-source-info", &RecordParser::ParseSourceInfo},
      {"code-info", &RecordParser::ParseCodeDetails},
      {"code-move", &RecordParser::ParseMove<&RecordHandler::OnCodeMove>},
      {"sfi-move", &RecordParser::ParseMove<&RecordHandler::OnFunctionMove>},
      {"code-delete", &RecordParser::ParseCodeDelete},
      {"code-deopt", &RecordParser::ParseDeopt},
      {"marker", &RecordParser::ParseMarker},
      {"script-source", &RecordParser::ParseScript},
      {"shared-library", &RecordParser::ParseLibrary},
      {"build-id", &RecordParser::ParseBuildId},
      {"file-checksum", &RecordParser::ParseChecksum},
      {"thread", &RecordParser::ParseThread},
      {"signal-source", &RecordParser::ParseSignalSource},
      {"ticks-dropped", &RecordParser::ParseDropped},
      {"active-runtime-timer", &RecordParser::ParseRuntimeTimer},
      {"timer-event-start", &RecordParser::ParseTimerEvent},
      {"timer-event-end", &RecordParser::ParseTimerEvent},
      {"profiler", &RecordParser::ParseProfiler},
      {"tickvm-log", &RecordParser::ParseHeader},
      {"tickvm-end", &RecordParser::ParseEnd},
      {"inlining", &RecordParser::ParseInlining},
      {"inlined-lines", &RecordParser::ParseInlinedLines},
      {"v8-platform", &RecordParser::ParsePlatform},
      {"v8-version", &RecordParser::Ignore},
  };
  for (const auto& [name, method] : kMethods) {
    if (name == record) return method;
  }
  return nullptr;
}

bool RecordParser::IsKnownRecord(std::string_view line) {
  Fields fields(line);
  return MethodFor(fields.Raw()) != nullptr && fields.more();
}

bool RecordParser::IsCutCodeRecord(std::string_view line) {
  constexpr std::string_view kScriptTypes[] = {"JS", "Eval", "Script", "Function", "LazyCompile"};
  Fields fields(line);
  if (fields.Raw() != "code-creation") return false;
  if (std::count(std::begin(kScriptTypes), std::end(kScriptTypes), fields.Raw()) == 0) return false;
  for (int i = 0; i < 4; ++i) fields.Raw();
  return fields.more() && !SplitFunctionFields(fields.Rest());
}

absl::Status RecordParser::Parse(std::string_view line) {
  Fields fields(line);
  const std::string_view record = fields.Raw();
  if (const Method method = MethodFor(record)) {
    (this->*method)(fields);
    if (fields.ok() || !fatal_.ok()) return fatal_;
    return absl::InvalidArgumentError(
        absl::StrCat("bad ", std::string(record), " record: ", fields.error()));
  }
  if (record.ends_with("IC")) ParseInlineCache(record, fields);
  // Records that say nothing about ticks are many, and each V8 has new ones.
  const auto is_name_character = [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_';
  };
  const std::string_view name = record.substr(0, record.find_last_not_of(" \t") + 1);
  if (std::all_of(name.begin(), name.end(), is_name_character)) return absl::OkStatus();
  fields.Fail("is not a record", line);
  return absl::InvalidArgumentError(fields.error());
}

void RecordParser::ParseHeader(Fields& fields) {
  if (const uint64_t version = fields.Unsigned(); version > kOwnFormatVersion) {
    fatal_ = absl::UnimplementedError(absl::StrCat("the log is in version ", version,
                                                   " of tickvm's format, and this program ",
                                                   "reads up to version ", kOwnFormatVersion));
    return;
  }
  StreamStart start;
  start.process_id = ParseId(fields);
  start.time = Nanoseconds(fields.Signed());
  start.unix_time = Nanoseconds(fields.Unsigned(INT64_MAX));
  start.interval = ParseTickLength(fields);
  start.wall_clock = fields.Raw() == "wall";
  start.vm_namespace = fields.Text().Unescape();
  start.outer_frames = !fields.more() || fields.Unsigned(1) == 1;
  if (!fields.ok()) return;
  is_own_format_ = true;
  start_time_ = start.time;
  handler_.OnStart(start);
}

void RecordParser::ParsePlatform(Fields& fields) {
  const std::string_view system = fields.Raw();
  if (system == "macos" || system == "ios") platform_ = LogPlatform::kMac;
  if (system == "windows") platform_ = LogPlatform::kWindows;
  handler_.OnPlatform(platform_);
}

void RecordParser::ParseProfiler(Fields& fields) {
  if (is_own_format_ || fields.Raw() != "begin") return;
  StreamStart start;
  start.interval =
      std::chrono::microseconds(fields.Unsigned(kMaxTickLength / std::chrono::microseconds(1)));
  start.wall_clock = true;
  if (fields.ok()) handler_.OnStart(start);
}

void RecordParser::ParseEnd(Fields& fields) {
  const Nanoseconds time = ParseTime(fields);
  if (fields.ok()) handler_.OnEnd(time);
}

void RecordParser::ParseBuildId(Fields& fields) {
  const std::string_view id = fields.Raw();
  if (!std::all_of(id.begin(), id.end(), absl::ascii_isxdigit)) fields.Fail("is not hex", id);
  if (fields.ok()) build_id_ = absl::AsciiStrToLower(std::string(id));
}

void RecordParser::ParseChecksum(Fields& fields) {
  const auto checksum = static_cast<FileChecksum>(fields.Unsigned(UINT32_MAX));
  if (fields.ok()) checksum_ = checksum;
}

void RecordParser::ParseLibrary(Fields& fields) {
  SharedLibrary library;
  library.build_id = std::exchange(build_id_, "");
  library.checksum = std::exchange(checksum_, std::nullopt);
  // V8 writes the path raw, so it reaches to the first address.
  const std::string_view rest = fields.Rest();
  const size_t path_length = std::min(rest.find(",0x"), rest.size());
  if (path_length == rest.size() || !fields.ok()) return fields.Fail("has no addresses", rest);
  library.path = EscapedText{rest.substr(0, path_length)}.Unescape();
  // A file that has the same path here is another system's.
  if (platform_ != LogPlatform::kElf) {
    library.symbol_file = "";
  } else if (library.path.ends_with(".apk") && !options_.apk_embedded_library.empty()) {
    library.symbol_file = options_.apk_embedded_library;
  }
  fields = Fields(rest.substr(path_length + 1));
  const Address start = fields.Unsigned();
  library.range = fields.Range(start, fields.Unsigned());
  if (fields.ok()) handler_.OnLibrary(library);
}

void RecordParser::ParseInlining(Fields& fields) {
  inlinings_.push_back({ParseInliningId(fields), ParsePosition(fields), ParsePosition(fields),
                        ParseFunctionDetails(fields), fields.more() && fields.Unsigned(1) != 0});
}

void RecordParser::ParseInlinedLines(Fields& fields) {
  while (fields.more()) inlined_lines_.push_back(ParseInliningId(fields));
}

void RecordParser::ParseCodeDetails(Fields& fields) {
  CodeDetails& details = code_details_.emplace();
  details.kind = fields.Enumerator<CodeKind>(kCodeKindCount);
  details.function = ParseFunctionDetails(fields);
  details.inlinings = std::exchange(inlinings_, {});
  const std::vector<InliningId> inlined = std::exchange(inlined_lines_, {});
  for (size_t i = 0; fields.more(); ++i) {
    details.lines.push_back({ParseId(fields), ParsePosition(fields), ParsePosition(fields),
                             i < inlined.size() ? inlined[i] : InliningId::kNone});
  }
  if (!fields.ok()) code_details_.reset();
}

void RecordParser::ParseCode(Fields& fields) {
  const std::optional<CodeDetails> details = std::exchange(code_details_, std::nullopt);
  CodeRecord code;
  code.details = details ? &*details : nullptr;
  code.type = fields.Raw();
  fields.Raw();  // The kind's numbers change with each V8, and the marker says as much.
  code.microseconds = fields.Signed();
  const Address start = fields.Unsigned();
  code.range = fields.Range(start, start + fields.Unsigned());
  std::string_view name = fields.Rest();
  if (!fields.ok()) return;
  if (const auto tail = code.type == "RegExp" ? std::nullopt : SplitFunctionFields(name)) {
    name = tail->name;
    code.function = tail->function;
    code.state = StateOfMarker(tail->marker);
  }
  code.name = EscapedText{name}.Unescape();
  handler_.OnCode(code);
}

void RecordParser::ParseCodeDelete(Fields& fields) {
  const Address start = fields.Unsigned();
  if (fields.ok()) handler_.OnCodeDelete(start);
}

template <void (RecordHandler::*kDeliver)(Address, Address)>
void RecordParser::ParseMove(Fields& fields) {
  const Address from = fields.Unsigned();
  const Address to = fields.Unsigned();
  if (fields.ok()) (handler_.*kDeliver)(from, to);
}

void RecordParser::ParseScript(Fields& fields) {
  const uint32_t id = ParseId(fields);
  const EscapedText url = fields.Text();
  const EscapedText source = {fields.Rest()};
  if (fields.ok()) handler_.OnScript(id, url, source);
}

void RecordParser::ParseSourceInfo(Fields& fields) {
  const SourceInfoRecord info = {.code = fields.Unsigned(),
                                 .script = ParseId(fields),
                                 .from = fields.Signed(),
                                 .to = fields.Signed(),
                                 .positions = fields.Raw(),
                                 .inlinings = fields.Raw(),
                                 .functions = fields.Raw()};
  if (fields.ok()) handler_.OnSourceInfo(info);
}

void RecordParser::ParseDeopt(Fields& fields) {
  const DeoptRecord deopt = {
      .microseconds = std::clamp(fields.Signed(), -kMaxMicroseconds, kMaxMicroseconds),
      .size = fields.Unsigned(),
      .code = fields.Unsigned(),
      .inlining = fields.Signed(),
      .source_offset = fields.Signed(),
      .kind = fields.Text(),
      .position = fields.Text(),
      .reason = fields.Text()};
  if (fields.ok()) handler_.OnDeopt(deopt);
}

// Older versions of V8 lay these out otherwise, and they say nothing of ticks, so none is bad.
void RecordParser::ParseInlineCache(std::string_view type, Fields& fields) {
  constexpr std::string_view kMegamorphic = "N";
  CacheRecord cache = {type, fields.Unsigned(), fields.Signed(), ParsePosition(fields),
                       ParsePosition(fields)};
  fields.Raw();  // The state before.
  if (fields.Raw() != kMegamorphic) return;
  fields.Raw();  // The receiver's map.
  cache.key = fields.Text();
  if (fields.ok()) handler_.OnMegamorphicCache(cache);
}

void RecordParser::ParseThread(Fields& fields) {
  const ThreadId thread = ParseId(fields);
  const std::string name = fields.Text().Unescape();
  if (fields.ok()) handler_.OnThread(thread, name);
}

void RecordParser::ParseTickDetails(Fields& fields) {
  Tick& tick = tick_details_.emplace();
  tick.time = ParseTime(fields);
  tick.cpu_delta = ParseTickLength(fields);
  tick.thread = ParseId(fields);
  tick.walk_end = fields.Enumerator<WalkEnd>(kWalkEndCount);
  labels_.clear();
  while (fields.more()) labels_.push_back({fields.Text().Unescape(), fields.Text().Unescape()});
  tick.labels = labels_;
  if (!fields.ok()) tick_details_.reset();
}

void RecordParser::ParseTick(Fields& fields) {
  const std::optional<Tick> details = std::exchange(tick_details_, std::nullopt);
  TickRecord record;
  Address pc = fields.Unsigned();
  const int64_t microseconds = std::clamp(fields.Signed(), -kMaxMicroseconds, kMaxMicroseconds);
  const bool in_callback = fields.Unsigned() != 0;
  record.top_of_stack = fields.Unsigned();
  record.state_number = ParsePosition(fields);
  if (in_callback) pc = std::exchange(record.top_of_stack, 0);
  stack_.assign(1, pc);
  const bool overflow = fields.Stack(pc, stack_);
  if (!fields.ok()) return;

  distortion_ += options_.distortion_microseconds;
  record.microseconds = microseconds - distortion_;
  if (!options_.InRange(record.microseconds)) {
    ++ticks_out_of_range_;
    return;
  }
  record.excluded = Excludes(record.state_number);
  Tick& tick = record.tick;
  if (details) {
    tick = *details;
  } else {
    tick.time = start_time_ + std::chrono::microseconds(microseconds);
    if (!is_own_format_ && stack_.size() > kV8MaxCallers) tick.walk_end = WalkEnd::kTooDeep;
  }
  tick.state = record.state_number < kVmStateCount ? static_cast<VmState>(record.state_number)
                                                   : VmState::kOther;
  tick.stack = stack_;
  // V8 says only that some were lost.
  if (overflow) handler_.OnTicksDropped(tick.thread, DropReason::kBufferFull, 1);
  handler_.OnTick(record);
}

void RecordParser::ParseMarker(Fields& fields) {
  MarkerEvent marker;
  marker.kind = static_cast<MarkerKind>(fields.Unsigned(UINT8_MAX));
  marker.thread = ParseId(fields);
  marker.start = ParseTime(fields);
  marker.end = ParseTime(fields);
  const std::string name = fields.Text().Unescape();
  const std::string detail = fields.Text().Unescape();
  stack_.clear();
  fields.Stack(0, stack_);
  marker.name = name;
  marker.detail = detail;
  marker.stack = stack_;
  const std::chrono::duration<double, std::micro> since_start = marker.start - start_time_;
  if (fields.ok() && options_.InRange(since_start.count())) handler_.OnMarker(marker);
}

void RecordParser::ParseSignalSource(Fields& fields) {
  const auto source = fields.Enumerator<SignalSource>(kSignalSourceNames.size());
  if (fields.ok()) handler_.OnSignalSource(source);
}

void RecordParser::ParseDropped(Fields& fields) {
  const ThreadId thread = ParseId(fields);
  const auto reason = fields.Enumerator<DropReason>(kDropReasonCount);
  const uint64_t count = fields.Unsigned();
  if (fields.ok()) handler_.OnTicksDropped(thread, reason, count);
}

void RecordParser::ParseRuntimeTimer(Fields& fields) { runtime_timer_ = fields.Text().Unescape(); }

void RecordParser::ParseTimerEvent(Fields&) { distortion_ += options_.distortion_microseconds; }

bool RecordParser::Excludes(int state_number) const {
  if (options_.exclude_idle) return state_number == static_cast<int>(VmState::kIdle);
  if (options_.only_state) return state_number != static_cast<int>(*options_.only_state);
  return options_.only_runtime_timer && options_.only_runtime_timer != runtime_timer_;
}

}  // namespace tickvm
