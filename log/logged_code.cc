#include "log/logged_code.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "profiler/io/text.h"

namespace tickvm {
namespace {

class DecodedPositions final : public PositionTable {
 public:
  DecodedPositions(std::vector<LineEntry> lines, std::vector<Inlining> inlinings)
      : lines_(std::move(lines)), inlinings_(std::move(inlinings)) {}
  std::vector<LineEntry> Decode() const override { return lines_; }
  std::vector<Inlining> DecodeInlinings() const override { return inlinings_; }

 private:
  std::vector<LineEntry> lines_;
  std::vector<Inlining> inlinings_;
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

// What the last `//# sourceURL=` comment that ends a line calls the script.
std::optional<std::string> FindSourceUrl(absl::string_view source) {
  std::optional<std::string> url;
  for (absl::string_view line : absl::StrSplit(source, absl::ByAnyChar("\r\n"))) {
    constexpr absl::string_view kKey = "sourceURL=";
    const size_t key = line.rfind(kKey);
    if (key == line.npos) continue;
    const absl::string_view opener = absl::StripTrailingAsciiWhitespace(line.substr(0, key));
    const absl::string_view name = absl::StripAsciiWhitespace(line.substr(key + kKey.size()));
    if ((absl::EndsWith(opener, "//#") || absl::EndsWith(opener, "//@")) && !name.empty() &&
        name.find_first_of(" \t\"'") == name.npos) {
      url = std::string(name);
    }
  }
  return url;
}

}  // namespace

void LoggedCode::AddScript(uint32_t id, EscapedText url, EscapedText source) {
  ScriptInfo info{id, url.Unescape(), source.Unescape()};
  // V8's word for the URL of an eval, whatever its text calls it.
  const bool is_eval = info.url == "<unknown>";
  if (is_eval) info.url = FindSourceUrl(info.source).value_or("<anonymous>");
  auto script = std::make_shared<LoggedScript>(std::move(info));
  if (!is_eval) scripts_by_url_[script->info()->url] = script;
  scripts_[id] = std::move(script);
}

std::shared_ptr<LoggedScript> LoggedCode::FindScript(uint32_t id) const {
  const auto it = scripts_.find(id);
  return it == scripts_.end() ? nullptr : it->second;
}

void LoggedCode::AddCode(const CodeRecord& code) {
  Flush();
  if (code.details != nullptr) return AddOwnCode(code.range, *code.details);
  waiting_ = {code.range, KindOfV8Code(code), code.function, code.name};
}

void LoggedCode::AddOwnCode(AddressRange range, const CodeDetails& details) {
  const auto with_script = [this](const FunctionDetails& logged) {
    auto function = std::make_shared<FunctionInfo>(logged.info);
    if (const auto script = FindScript(logged.script)) function->script = script->info();
    return function;
  };
  std::vector<Inlining> inlinings;
  for (const InliningDetails& call : details.inlinings) {
    inlinings.push_back(
        {with_script(call.callee), call.line, call.column, call.parent, call.is_builtin});
  }
  sink_.OnCodeCreated(range,
                      {details.kind, with_script(details.function),
                       std::make_shared<DecodedPositions>(details.lines, std::move(inlinings))});
}

void LoggedCode::AddSourceInfo(const SourceInfoRecord& record) {
  if (waiting_ && waiting_->range.start == record.code) Deliver(&record);
}

void LoggedCode::MoveFunction(Address from, Address to) {
  Flush();
  if (auto moved = functions_.extract(from)) functions_[to] = std::move(moved.mapped());
}

void LoggedCode::Deliver(const SourceInfoRecord* source_info) {
  const WaitingCode code = *std::exchange(waiting_, std::nullopt);
  if (!code.function) {
    auto function = std::make_shared<FunctionInfo>();
    function->name = (code.kind == CodeKind::kRegExp ? "RegExp: " : "") + code.name;
    return sink_.OnCodeCreated(code.range, {code.kind, std::move(function), nullptr});
  }
  const LoggedFunction function = functions_[*code.function] =
      ParseFunction(code.name, source_info ? FindScript(source_info->script) : nullptr);
  std::shared_ptr<const PositionTable> positions;
  if (source_info) {
    positions = std::make_shared<V8PositionTable>(*source_info, function,
                                                  FindCallees(source_info->functions),
                                                  code.kind != CodeKind::kInterpreted);
  }
  // WebAssembly is logged as optimized code, with no script.
  if (code.kind == CodeKind::kOptimized && function.script) {
    saw_optimized_code_ = true;
    saw_optimized_positions_ |= source_info != nullptr;
  }
  sink_.OnCodeCreated(code.range, {code.kind, function.info, std::move(positions)});
}

// Splits "name url:line:column".
LoggedFunction LoggedCode::ParseFunction(const std::string& whole,
                                         std::shared_ptr<LoggedScript> script) {
  std::string_view text = whole;
  const std::optional<LineEntry> place = exporter::TakeLineAndColumn(text);
  auto function = std::make_shared<FunctionInfo>();
  size_t name_length = whole.size();
  if (place) {
    function->line = place->line;
    function->column = place->column;
    const std::string_view url = script ? script->info()->url : std::string_view();
    if (script && text.size() > url.size() && text.ends_with(url) &&
        text[text.size() - url.size() - 1] == ' ') {
      name_length = text.size() - url.size() - 1;
    } else if (script && text.ends_with(' ')) {
      name_length = text.size() - 1;  // An eval's functions are logged with no URL.
    } else {
      name_length = GuessNameLength(text);
      const std::string guess(text.substr(std::min(name_length + 1, text.size())));
      std::shared_ptr<LoggedScript>& known = scripts_by_url_[guess];
      if (known == nullptr) known = std::make_shared<LoggedScript>(ScriptInfo{0, guess, ""});
      function->script = known->info();
      if (script == nullptr) script = known;
    }
  }
  function->name = whole.substr(0, name_length);
  if (script && !function->script) function->script = script->info();
  return {std::move(function), std::move(script)};
}

// The list repeats `S0x<address>`.
std::vector<LoggedFunction> LoggedCode::FindCallees(std::string_view list) const {
  constexpr std::string_view kPrefix = "S0x";
  std::vector<LoggedFunction> callees;
  const char* const end = list.data() + list.size();
  while (list.starts_with(kPrefix)) {
    Address address = 0;
    list = {std::from_chars(list.data() + kPrefix.size(), end, address, 16).ptr, end};
    const auto known = functions_.find(address);
    if (known != functions_.end()) {
      callees.push_back(known->second);
    } else {
      callees.push_back(
          {std::make_shared<FunctionInfo>(FunctionInfo{"(unknown)", nullptr}), nullptr});
    }
  }
  return callees;
}

}  // namespace tickvm
