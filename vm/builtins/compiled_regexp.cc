#include "vm/builtins/compiled_regexp.h"

#include <absl/container/flat_hash_map.h>

#include <string>
#include <utility>

#include "vm/code/execution.h"
#include "vm/code/profiling.h"
#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/regexp/regexp_parser.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

// Lets `new RegExp(text)` in a loop compile once.
class CompiledRegExpTable : public Extension, public WeakTable {
 public:
  explicit CompiledRegExpTable(Isolate& vm) { vm.heap().AddWeakTable(this); }

  CompiledRegExp*& EntryFor(String* atom, regexp::Flags flags) {
    return entries_[{atom, flags.bits()}];
  }

  void RemoveDead() override {
    absl::erase_if(entries_, [](const auto& entry) {
      return (static_cast<const Cell*>(entry.second)->flags & Cell::kMarked) == 0;
    });
  }

 private:
  absl::flat_hash_map<std::pair<String*, uint8_t>, CompiledRegExp*> entries_;
};

std::string NameInProfiles(const regexp::Pattern& pattern) {
  return "RegExp: " + regexp::Abbreviate(pattern.source());
}

// A page of machine code, and a tree or program in proportion to the source, in which a property
// such as \p{L} stands for hundreds of ranges.
ptrdiff_t EstimateRegExpBytes(StringView source) {
  constexpr ptrdiff_t kBaseBytes = 4096;
  constexpr ptrdiff_t kBytesPerUnit = 128;
  constexpr ptrdiff_t kBytesPerProperty = 8192;
  ptrdiff_t bytes = kBaseBytes + kBytesPerUnit * source.length;
  for (uint32_t i = 1; i < source.length; ++i) {
    if (source[i - 1] == '\\' && (source[i] == 'p' || source[i] == 'P')) bytes += kBytesPerProperty;
  }
  return bytes;
}

}  // namespace

CompiledRegExp* CompiledRegExp::FromCheckedSource(Isolate& vm, String* source,
                                                  regexp::Flags flags) {
  String* const atom = Intern(vm, source);
  CompiledRegExp*& entry = vm.extension<CompiledRegExpTable>().EntryFor(atom, flags);
  if (entry == nullptr) entry = NewNative<CompiledRegExp>(vm, atom, flags);
  return entry;
}

Result<CompiledRegExp*> CompiledRegExp::From(Isolate& vm, String* source, String* flags) {
  const std::optional<regexp::Flags> parsed_flags = regexp::Flags::Parse(flags->ToUtf16());
  if (!parsed_flags) {
    return ThrowSyntaxError(vm, "Invalid flags supplied to RegExp constructor '",
                            Describe(vm, flags), "'");
  }
  CompiledRegExp* const compiled = FromCheckedSource(vm, source, *parsed_flags);
  if (compiled->parsed_) return compiled;
  const absl::Status status = compiled->Parse();
  if (!status.ok()) return ThrowSyntaxError(vm, std::string(status.message()));
  return compiled;
}

CompiledRegExp::CompiledRegExp(String* source_atom, regexp::Flags flags)
    : source_(source_atom),
      external_bytes_(EstimateRegExpBytes(source_atom->View())),
      flags_(flags) {}

CompiledRegExp::~CompiledRegExp() {
  if (!parsed_) return;
  RemoveExternalMemory(isolate(), this, external_bytes_);
  for (const CodeHandle code : parsed_->machine_code) {
    isolate().execution().profiled().CodeDeleted(code);
  }
}

void CompiledRegExp::Trace(Tracer& tracer) {
  tracer.VisitPinned(source_);
  if (!parsed_) return;
  for (const NamedGroup& named : parsed_->named_groups) tracer.VisitPinned(named.name);
}

String* CompiledRegExp::FlagsText() const {
  std::u16string letters;
  for (size_t i = 0; i < regexp::Flags::kLetters.size(); ++i) {
    if (Has(static_cast<regexp::Flag>(i))) letters += regexp::Flags::kLetters[i];
  }
  return String::FromUtf16(isolate(), letters);
}

CompiledRegExp* CompiledRegExp::WithoutFlag(regexp::Flag flag) {
  return Has(flag) ? FromCheckedSource(isolate(), source_, flags_.Without(flag)) : this;
}

CompiledRegExp::Parsed::Parsed(Isolate& vm, regexp::Pattern parsed_pattern)
    : pattern(std::move(parsed_pattern)), frame_name(NameInProfiles(pattern), CodeKind::kRegExp) {
  pattern.on_machine_code = [this, &vm](std::span<const std::byte> code) {
    machine_code.push_back(ReportStub(vm.execution().profiled(), code, NameInProfiles(pattern)));
  };
  for (const regexp::GroupName& named : pattern.names()) {
    named_groups.push_back({KeyFromString(vm, String::FromUtf16(vm, named.name)), named.group});
  }
}

absl::Status CompiledRegExp::Parse() {
  absl::StatusOr<regexp::Pattern> pattern = regexp::Pattern::New(source_->ToUtf16(), flags_);
  if (!pattern.ok()) return pattern.status();
  parsed_ = std::make_unique<Parsed>(isolate(), *std::move(pattern));
  AddExternalMemory(isolate(), this, "(code)", external_bytes_);
  return absl::OkStatus();
}

}  // namespace tickvm::js
