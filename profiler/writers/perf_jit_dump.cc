#include "tickvm/perf_jit_dump.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "platform/descriptors.h"
#include "platform/loaded_images.h"
#include "profiler/io/files.h"
#include "profiler/io/text.h"
#include "profiler/source_maps/mapped_script.h"
#include "profiler/stream/code_positions.h"
#include "tickvm/code_listener.h"

namespace tickvm {
namespace jitdump {

constexpr uint32_t kMagic = 0x4A695444;
constexpr uint32_t kVersion = 1;
constexpr uint32_t kFileHeaderSize = 40;
constexpr uint32_t kRecordHeaderSize = 16;

enum class Record : uint32_t { kLoad, kMove, kDebugInfo, kClose };

// The values' bytes, in native order and without padding.
std::string Pack(const auto&... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
  return bytes;
}

// The clock of `perf record -k mono`.
static uint64_t Now() {
  return Nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

static std::string Frame(Record record, const std::string& body) {
  return Pack(record, static_cast<uint32_t>(kRecordHeaderSize + body.size()), Now()) + body;
}

struct SourceLine {
  uint32_t code_offset;
  int line;
  std::string file;
};

// What perf shows for a piece of code.
struct Symbol {
  std::string name;
  std::vector<SourceLine> lines{};
};

using MapFinder = absl::FunctionRef<exporter::MappedScript*(const FunctionInfo&)>;

// A function's name and file and a place in it, as they were before any source map.
struct Original {
  std::string name;
  std::string file;
  exporter::MappedScript::Place place;
};

static Original OriginalOf(const SourcePosition& position, MapFinder map_of) {
  const FunctionInfo& function = *position.function;
  const exporter::MappedScript::Place place{position.line, position.column};
  exporter::MappedScript* const map = map_of(function);
  const auto origin =
      map ? map->MapFunction(function.name, {function.line, function.column}) : std::nullopt;
  if (!origin) return {function.name, exporter::PathOfUrl(function.script->url), place};
  const bool is_start = position.line == function.line && position.column == function.column;
  return {origin->name, exporter::PathOfUrl(origin->script->url),
          is_start ? origin->place : map->MapPlace(*origin, place)};
}

static Symbol ScriptSymbol(const CodeInfo& code, MapFinder map_of) {
  const FunctionInfo& function = *code.function;
  const Original own = OriginalOf({&function, function.line, function.column}, map_of);
  Symbol symbol{absl::StrCat("JS:", code.kind == CodeKind::kOptimized ? "*" : "^", own.name, " ",
                             own.file, ":", own.place.line, ":", own.place.column)};
  const CodePositions positions(code);
  for (const LineEntry& entry : positions.entries()) {
    // An instruction can have one file and line, so it gets those of the innermost script function.
    auto frames = positions.At(entry.code_offset);
    while (frames.back().function->script == nullptr) frames.pop_back();
    Original original = OriginalOf(frames.back(), map_of);
    if (original.place.line == kNoPosition) continue;
    symbol.lines.push_back({entry.code_offset, original.place.line, std::move(original.file)});
  }
  return symbol;
}

static std::string DebugInfoRecord(AddressRange range, Symbol symbol) {
  std::vector<SourceLine>& lines = symbol.lines;
  if (lines.empty()) return "";
  // perf ends the line table at its last entry, so that one stands at the end of the code.
  lines.push_back({static_cast<uint32_t>(range.size()), lines.back().line, lines.back().file});
  std::string body = Pack(uint64_t{range.start}, uint64_t{lines.size()});
  for (const SourceLine& entry : lines) {
    body += Pack(uint64_t{range.start + entry.code_offset}, entry.line, /*discriminator*/ 0);
    body.append(entry.file, 0, entry.file.find('\0')).push_back('\0');
  }
  return Frame(Record::kDebugInfo, body);
}

}  // namespace jitdump

class PerfJitDump::Writer final : public CodeListener {
 public:
  Writer(const std::string& directory, bool source_maps)
      : path_(absl::StrCat(directory, "/jit-", process_, ".dump")), source_maps_(source_maps) {
    file_ = platform::OwnedDescriptor::Open(path_, O_RDWR | O_CREAT | O_TRUNC | O_NOFOLLOW, 0666);
    const int fd = file_.Find();
    // perf finds the file by this executable mapping of it.
    if (fd >= 0) mark_ = mmap(nullptr, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0);
    if (mark_ == MAP_FAILED) error_ = errno;
    Write(jitdump::Pack(jitdump::kMagic, jitdump::kVersion, jitdump::kFileHeaderSize,
                        uint32_t{platform::ElfMachineOfThisProcess()}, /*padding*/ 0, process_,
                        jitdump::Now(),
                        /*flags*/ uint64_t{0}));
    if (error_ == 0) subscription_.emplace(*this);
  }

  ~Writer() override {
    Finish();
    if (mark_ != MAP_FAILED) munmap(mark_, 1);
  }

  void Finish() {
    if (!subscription_) return;
    subscription_.reset();
    Write(jitdump::Frame(jitdump::Record::kClose, ""));
  }

  absl::Status status() const { return absl::ErrnoToStatus(error_, "cannot write " + path_); }

  void OnCodeCreated(AddressRange range, const CodeInfo& code) override {
    // The other kinds are bytecode, or mere names for frames.
    if (code.kind != CodeKind::kBaseline && code.kind != CodeKind::kOptimized &&
        code.kind != CodeKind::kStub) {
      return;
    }
    const Load load = loads_[range.start] = {range.size(), next_index_++};
    std::string body = jitdump::Pack(process_, gettid(), uint64_t{range.start},
                                     uint64_t{range.start}, load.size, load.index);
    const auto map_of = [this](const FunctionInfo& function) { return MapOf(function.script); };
    const jitdump::Symbol symbol = code.function->script ? jitdump::ScriptSymbol(code, map_of)
                                                         : jitdump::Symbol{code.function->name};
    body.append(exporter::OneLine(symbol.name)).push_back('\0');
    body.append(reinterpret_cast<const char*>(range.start), range.size());
    Write(jitdump::DebugInfoRecord(range, symbol) + jitdump::Frame(jitdump::Record::kLoad, body));
  }

  void OnCodeMoved(Address from, Address to) override {
    const auto moved = loads_.extract(from);
    if (!moved) return;
    const Load load = loads_[to] = moved.mapped();
    Write(jitdump::Frame(jitdump::Record::kMove,
                         jitdump::Pack(process_, gettid(), uint64_t{to}, uint64_t{from},
                                       uint64_t{to}, load.size, load.index)));
  }

  void OnCodeDeleted(Address start) override { loads_.erase(start); }

 private:
  struct Load {
    uint64_t size = 0;
    uint64_t index = 0;
  };

  exporter::MappedScript* MapOf(const std::shared_ptr<const ScriptInfo>& script) {
    const auto [it, added] = maps_.try_emplace(script->url);
    if (added && source_maps_) {
      it->second = exporter::MappedScript::Find({script->url, {script, &script->source}},
                                                /*warnings=*/nullptr);
    }
    return it->second.get();
  }

  void Write(const std::string& bytes) {
    if (error_ == 0 && getpid() == process_) error_ = platform::WriteAll(file_.Find(), bytes);
  }

  const pid_t process_ = getpid();
  const std::string path_;
  const bool source_maps_;
  platform::OwnedDescriptor file_;
  void* mark_ = MAP_FAILED;
  int error_ = 0;
  uint64_t next_index_ = 0;
  absl::flat_hash_map<Address, Load> loads_;
  absl::flat_hash_map<std::string, std::unique_ptr<exporter::MappedScript>> maps_;  // By URL.
  std::optional<CodeSubscription> subscription_;
};

absl::StatusOr<std::unique_ptr<PerfJitDump>> PerfJitDump::Start(const std::string& directory,
                                                                bool source_maps) {
  auto writer = std::make_unique<Writer>(directory, source_maps);
  if (!writer->status().ok()) return writer->status();
  return std::unique_ptr<PerfJitDump>(new PerfJitDump(std::move(writer)));
}

PerfJitDump::PerfJitDump(std::unique_ptr<Writer> writer) : writer_(std::move(writer)) {}

PerfJitDump::~PerfJitDump() = default;

absl::Status PerfJitDump::Finish() {
  writer_->Finish();
  return writer_->status();
}

}  // namespace tickvm
