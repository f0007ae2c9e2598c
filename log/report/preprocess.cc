#include "log/report/preprocess.h"

#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "log/report/node_naming.h"

namespace tickvm {
namespace {

// One value, laid out as by JSON.stringify(value, null, 2).
class PrettyJson : public rapidjson::PrettyWriter<rapidjson::StringBuffer> {
 public:
  explicit PrettyJson(rapidjson::StringBuffer& buffer) : PrettyWriter(buffer) { SetIndent(' ', 2); }

  void Member(const char* key, std::string_view text) {
    Key(key);
    String(text.empty() ? "" : text.data(), text.size());
  }
  void Member(const char* key, int64_t number) {
    Key(key);
    Int64(number);
  }
  template <typename Range, typename WriteElement>
  void Array(const Range& elements, WriteElement write) {
    StartArray();
    for (const auto& element : elements) write(element);
    EndArray();
  }
};

// JSON lets DEL and the C1 controls stand raw, and a terminal would obey them.
void WriteWithControlsEscaped(std::string_view json, exporter::Output& out) {
  size_t written = 0;
  for (size_t i = 0; i < json.size(); ++i) {
    const uint8_t byte = json[i];
    const bool is_c1 = byte >= 0x80 && byte < 0xA0 && i > 0 && json[i - 1] == '\xC2';
    if (byte != 0x7F && !is_c1) continue;
    out.Write(json.substr(written, (is_c1 ? i - 1 : i) - written));
    out.Write(absl::StrFormat("\\u%04x", byte));
    written = i + 1;
  }
  out.Write(json.substr(written));
}

const char* PreprocessedKind(CodeState state) {
  constexpr const char* kKinds[] = {"Builtin", "Unopt", "Sparkplug", "", "Maglev", "Opt"};
  return kKinds[static_cast<int>(state)];
}

using TemporaryFile = std::shared_ptr<std::FILE>;

// A place in one of the output's arrays.
using Index = uint32_t;

class Preprocessor final : public NodeNamingHandler<Index> {
 public:
  Preprocessor(SymbolizerOptions symbols, TemporaryFile ticks)
      : NodeNamingHandler(std::move(symbols)), ticks_(std::move(ticks)) {}

  void OnLibrary(const SharedLibrary& library) override;
  void OnCode(const CodeRecord& record) override;
  void OnFunctionMove(Address from, Address to) override;
  void OnScript(uint32_t id, EscapedText url, EscapedText source) override;
  void OnSourceInfo(const SourceInfoRecord& record) override;
  void OnDeopt(const DeoptRecord& record) override;
  void OnTick(const TickRecord& record) override;

  absl::Status CheckWritable() const;
  void Write(exporter::Output& out) const;

 private:
  struct Source {
    int64_t script, start, end;
    std::string positions, inlined;
    std::vector<std::optional<Index>> functions;
  };
  struct Deopt {
    int64_t time, inlining, source_offset;
    std::string position, reason, kind;
  };
  struct Code {
    std::string name;
    const char* type;
    std::string kind{};
    std::optional<int64_t> time{};
    std::optional<Index> function{};
    std::unique_ptr<Source> source{};
    std::unique_ptr<Deopt> deopt{};
  };
  struct Function {
    std::string name;
    std::vector<Index> codes{};
  };
  struct Script {
    std::string url, source;
  };

  Index Append(Code code) {
    codes_.push_back(std::move(code));
    return codes_.size() - 1;
  }
  Index IndexOf(const Symbol& symbol);
  static void WriteCode(const Code& code, PrettyJson& json);
  void WriteScripts(PrettyJson& json) const;

  TemporaryFile ticks_;
  bool has_ticks_ = false;
  rapidjson::StringBuffer tick_buffer_;

  std::vector<Code> codes_;
  std::vector<Function> functions_;
  std::map<uint32_t, Script> scripts_;
  absl::flat_hash_map<Address, Index> function_ids_;
  absl::flat_hash_map<const Symbol*, Index> symbol_ids_;
  absl::flat_hash_map<std::string, Index> library_ids_;
};

void Preprocessor::OnLibrary(const SharedLibrary& library) {
  NodeNamingHandler::OnLibrary(library);
  library_ids_.try_emplace(library.path, Append({library.path, "SHARED_LIB"}));
  space().symbolizer().ForEachSymbol(
      library.range.start, [this](const Symbol& symbol, AddressRange) { IndexOf(symbol); });
}

Index Preprocessor::IndexOf(const Symbol& symbol) {
  const auto [it, is_new] = symbol_ids_.try_emplace(&symbol);
  if (is_new) it->second = Append({Demangle(symbol.name), "CPP"});
  return it->second;
}

void Preprocessor::OnCode(const CodeRecord& record) {
  if (!record.function) {
    Code code = {record.name, "CODE", EscapedText{record.type}.Unescape(), record.microseconds};
    // V8's built-ins are also symbols of its binary, and take their place.
    const NativeCode* native = space().symbolizer().Find(record.range.start).code;
    const Index index = native && native->symbol ? IndexOf(*native->symbol) : Append({"", ""});
    codes_[index] = std::move(code);
    space().Add(record.range, index);
    return;
  }
  const auto [it, is_new] = function_ids_.try_emplace(*record.function);
  if (is_new || functions_[it->second].name != record.name) {
    it->second = functions_.size();
    functions_.push_back({record.name});
  }
  const Index index =
      Append({record.name, "JS", PreprocessedKind(record.state), record.microseconds, it->second});
  functions_[it->second].codes.push_back(index);
  space().Add(record.range, index);
}

void Preprocessor::OnFunctionMove(Address from, Address to) {
  if (auto moved = function_ids_.extract(from)) function_ids_[to] = moved.mapped();
}

void Preprocessor::OnScript(uint32_t id, EscapedText url, EscapedText source) {
  scripts_[id] = {url.Unescape(), source.Unescape()};
}

void Preprocessor::OnSourceInfo(const SourceInfoRecord& record) {
  const auto* entry = space().FindCodeStart(record.code);
  if (entry == nullptr) return;
  Source source = {record.script,
                   record.from,
                   record.to,
                   EscapedText{record.positions}.Unescape(),
                   EscapedText{record.inlinings}.Unescape(),
                   {}};
  const std::string list(record.functions);
  for (size_t at = list.find('S'); at != std::string::npos; at = list.find('S', at + 1)) {
    const auto it = function_ids_.find(std::strtoull(&list[at + 1], nullptr, 16));
    source.functions.push_back(it == function_ids_.end() ? std::nullopt
                                                         : std::optional(it->second));
  }
  codes_[entry->code].source = std::make_unique<Source>(std::move(source));
}

void Preprocessor::OnDeopt(const DeoptRecord& record) {
  const auto* entry = space().FindCodeStart(record.code);
  if (entry == nullptr || codes_[entry->code].deopt) return;
  codes_[entry->code].deopt = std::make_unique<Deopt>(
      Deopt{record.microseconds, record.inlining, record.source_offset, record.position.Unescape(),
            record.reason.Unescape(), record.kind.Unescape()});
}

void Preprocessor::OnTick(const TickRecord& record) {
  if (record.excluded) return;
  tick_buffer_.Clear();
  PrettyJson json(tick_buffer_);
  json.StartObject();
  json.Key("tm");
  if (record.microseconds == std::floor(record.microseconds)) {
    json.Int64(std::llround(record.microseconds));
  } else {
    json.Double(record.microseconds);
  }
  json.Member("vm", record.state_number);
  json.Key("s");
  json.Array(record.tick.stack, [&](Address address) {
    const auto [code, native, offset] = space().Find(address);
    if (code != nullptr) {
      json.Uint(*code);
      json.Uint64(offset);
    } else if (native != nullptr) {
      json.Uint(native->symbol ? IndexOf(*native->symbol)
                               : library_ids_[std::string(native->library)]);
      json.Uint64(offset);
    } else {
      json.Int(-1);
      json.Uint64(address);
    }
  });
  json.EndObject();
  std::fputs(std::exchange(has_ticks_, true) ? ",\n    " : "    ", ticks_.get());
  std::fwrite(tick_buffer_.GetString(), 1, tick_buffer_.GetSize(), ticks_.get());
}

void Preprocessor::WriteCode(const Code& code, PrettyJson& json) {
  json.StartObject();
  json.Member("name", code.name);
  if (code.time && !code.function) json.Member("timestamp", *code.time);
  json.Member("type", code.type);
  if (code.time) json.Member("kind", code.kind);
  if (code.function) {
    json.Member("func", *code.function);
    json.Member("tm", *code.time);
  }
  if (const Source* source = code.source.get()) {
    json.Key("source");
    json.StartObject();
    json.Member("script", source->script);
    json.Member("start", source->start);
    json.Member("end", source->end);
    json.Member("positions", source->positions);
    json.Member("inlined", source->inlined);
    json.Key("fns");
    json.Array(source->functions, [&](std::optional<Index> i) { i ? json.Uint(*i) : json.Null(); });
    json.EndObject();
  }
  if (const Deopt* deopt = code.deopt.get()) {
    json.Key("deopt");
    json.StartObject();
    json.Member("tm", deopt->time);
    json.Member("inliningId", deopt->inlining);
    json.Member("scriptOffset", deopt->source_offset);
    json.Member("posText", deopt->position);
    json.Member("reason", deopt->reason);
    json.Member("bailoutType", deopt->kind);
    json.EndObject();
  }
  json.EndObject();
}

// A script's place in the array is its id, and its name is its file's unless another has the same.
void Preprocessor::WriteScripts(PrettyJson& json) const {
  const auto file_name = [](const std::string& url) { return url.substr(url.rfind('/') + 1); };
  absl::flat_hash_map<std::string, int> namesakes;
  for (const auto& [id, script] : scripts_) ++namesakes[file_name(script.url)];

  json.StartArray();
  uint64_t next_id = 0;
  for (const auto& [id, script] : scripts_) {
    while (next_id++ < id) json.Null();
    const std::string name = file_name(script.url);
    json.StartObject();
    json.Member("url", script.url);
    json.Member("source", script.source);
    json.Member("name", namesakes[name] == 1 ? name : script.url);
    json.Member("id", id);
    json.EndObject();
  }
  json.EndArray();
}

absl::Status Preprocessor::CheckWritable() const {
  constexpr uint32_t kMaxScriptId = 10'000'000;
  if (!scripts_.empty() && scripts_.rbegin()->first > kMaxScriptId) {
    return absl::OutOfRangeError(absl::StrCat("script id ", scripts_.rbegin()->first,
                                              " is over this format's limit of ", kMaxScriptId));
  }
  if (std::fflush(ticks_.get()) != 0 || std::ferror(ticks_.get())) {
    return absl::ErrnoToStatus(errno, "cannot write a temporary file");
  }
  return absl::OkStatus();
}

void Preprocessor::Write(exporter::Output& out) const {
  const auto write_value = [&out](const char* before, const auto& fill) {
    rapidjson::StringBuffer buffer;
    PrettyJson json(buffer);
    fill(json);
    out.Write(before);
    WriteWithControlsEscaped({buffer.GetString(), buffer.GetSize()}, out);
  };

  write_value("{\n  \"code\": ", [this](PrettyJson& json) {
    json.Array(codes_, [&](const Code& code) { WriteCode(code, json); });
  });
  write_value(",\n  \"functions\": ", [this](PrettyJson& json) {
    json.Array(functions_, [&](const Function& function) {
      json.StartObject();
      json.Member("name", function.name);
      json.Key("codes");
      json.Array(function.codes, [&](Index code) { json.Uint(code); });
      json.EndObject();
    });
  });
  out.Write(",\n  \"ticks\": [\n");
  std::rewind(ticks_.get());
  char chunk[1 << 16];
  while (const size_t size = std::fread(chunk, 1, sizeof chunk, ticks_.get())) {
    out.Write({chunk, size});
  }
  if (has_ticks_) out.Put('\n');
  write_value("  ],\n  \"scripts\": ", [this](PrettyJson& json) { WriteScripts(json); });
  out.Write("}\n");
}

}  // namespace

absl::StatusOr<exporter::Producer> PreprocessLog(InputFile& input, const ReadOptions& read,
                                                 SymbolizerOptions symbols) {
  std::FILE* const ticks = std::tmpfile();
  if (ticks == nullptr) return absl::ErrnoToStatus(errno, "cannot create a temporary file");
  const auto preprocessor =
      std::make_shared<Preprocessor>(std::move(symbols), TemporaryFile(ticks, std::fclose));
  const absl::StatusOr<ReadCounts> counts = ReadLog(input, read, *preprocessor);
  if (!counts.ok()) return counts.status();
  if (absl::Status status = preprocessor->CheckWritable(); !status.ok()) return status;
  return exporter::Producer([preprocessor](exporter::Output& out) { preprocessor->Write(out); });
}

}  // namespace tickvm
