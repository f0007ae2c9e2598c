#include "profiler/symbols/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"

namespace tickvm {
namespace {

// Finds the entry whose code holds an address.
class DiesByAddress {
 public:
  void Add(Dwarf_Die& die) {
    Dwarf_Addr base = 0, start = 0, end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;) {
      // The linker leaves the code that it discarded at address 0 or 1.
      if (start > 1 && start < end) entries_.push_back({{start, end}, die});
    }
  }

  void Sort() { std::ranges::stable_sort(entries_, {}, StartOf); }

  std::optional<Dwarf_Die> Find(Address address) const {
    const auto after = std::ranges::upper_bound(entries_, address, {}, StartOf);
    if (after == entries_.begin() || !after[-1].range.Contains(address)) return std::nullopt;
    return after[-1].die;
  }

 private:
  struct Entry {
    AddressRange range;
    Dwarf_Die die;
  };
  static Address StartOf(const Entry& entry) { return entry.range.start; }

  std::vector<Entry> entries_;
};

void ForEachChildDie(Dwarf_Die parent, absl::FunctionRef<void(Dwarf_Die&)> visit) {
  Dwarf_Die child;
  if (dwarf_child(&parent, &child) != 0) return;
  do {
    visit(child);
  } while (dwarf_siblingof(&child, &child) == 0);
}

// Functions may be anywhere: a lambda's is in a class, in a block, in another function.
DiesByAddress FunctionsOfUnit(Dwarf_Die unit) {
  DiesByAddress functions;
  for (std::vector<Dwarf_Die> parents = {unit}; !parents.empty();) {
    const Dwarf_Die parent = parents.back();
    parents.pop_back();
    ForEachChildDie(parent, [&](Dwarf_Die& die) {
      const int tag = dwarf_tag(&die);
      if (tag == DW_TAG_subprogram) functions.Add(die);
      if (tag != DW_TAG_inlined_subroutine && dwarf_haschildren(&die) > 0) parents.push_back(die);
    });
  }
  functions.Sort();
  return functions;
}

// Outermost first.
std::vector<Dwarf_Die> InlinedCallsAt(Dwarf_Die function, Address address) {
  std::vector<Dwarf_Die> calls;
  for (std::optional<Dwarf_Die> scope = function; scope;) {
    ForEachChildDie(*std::exchange(scope, std::nullopt), [&](Dwarf_Die& die) {
      if (!scope && dwarf_haspc(&die, address) > 0) scope = die;
    });
    if (scope && dwarf_tag(&*scope) == DW_TAG_inlined_subroutine) calls.push_back(*scope);
  }
  return calls;
}

// These two also look in the declaration that `die` refers to.
const char* TextAttribute(Dwarf_Die& die, int name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
}

int NumberAttribute(Dwarf_Die& die, int name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &value);
  return std::max(static_cast<int>(value), 0);
}

const char* FileOfCall(Dwarf_Die& unit, Dwarf_Die& call) {
  Dwarf_Files* files = nullptr;
  if (dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return nullptr;
  return dwarf_filesrc(files, NumberAttribute(call, DW_AT_call_file), nullptr, nullptr);
}

// `die` is null for a function of which only the lines are known.
std::shared_ptr<const FunctionInfo> FunctionOfDie(Dwarf_Die& unit, Dwarf_Die* die,
                                                  const char* file) {
  auto function = std::make_shared<FunctionInfo>();
  if (file) {
    const char* const directory = TextAttribute(unit, DW_AT_comp_dir);
    // libdw has already joined the unit's directory to the files in it, even a relative one.
    const std::filesystem::path base = directory ? directory : "";
    const bool is_joined = std::string_view(file).starts_with((base / "").native());
    const std::filesystem::path path = is_joined ? std::filesystem::path(file) : base / file;
    function->script =
        std::make_shared<ScriptInfo>(ScriptInfo{.url = path.lexically_normal(), .source{}});
  }
  if (!die) return function;
  const char* name = TextAttribute(*die, DW_AT_linkage_name);
  if (!name) name = TextAttribute(*die, DW_AT_name);
  function->name = name ? name : "";
  function->line = NumberAttribute(*die, DW_AT_decl_line);
  return function;
}

struct InstructionPositions final : PositionTable {
  std::vector<LineEntry> Decode() const override { return {entry}; }
  std::vector<Inlining> DecodeInlinings() const override { return inlinings; }

  LineEntry entry;
  std::vector<Inlining> inlinings;
};

class LibdwDebugInfo final : public DebugInfo {
 public:
  LibdwDebugInfo(std::unique_ptr<ElfFile> file, Dwarf* dwarf)
      : file_(std::move(file)), dwarf_(dwarf) {
    // Not from .debug_aranges, which clang leaves out.
    Dwarf_Die unit;
    for (Dwarf_CU* next = nullptr;
         dwarf_get_units(dwarf, next, &next, nullptr, nullptr, &unit, nullptr) == 0;) {
      units_.Add(unit);
    }
    units_.Sort();
  }
  LibdwDebugInfo(const LibdwDebugInfo&) = delete;
  LibdwDebugInfo& operator=(const LibdwDebugInfo&) = delete;
  ~LibdwDebugInfo() override { dwarf_end(dwarf_); }

  std::optional<CodePositions> Describe(Address address) override {
    std::optional<Dwarf_Die> unit = units_.Find(address);
    Dwarf_Line* const row = unit ? dwarf_getsrc_die(&*unit, address) : nullptr;
    if (!row) return std::nullopt;
    const auto [functions, is_new] = functions_.try_emplace(unit->addr);
    if (is_new) functions->second = FunctionsOfUnit(*unit);
    std::optional<Dwarf_Die> outermost = functions->second.Find(address);
    std::vector<Dwarf_Die> calls;
    if (outermost) calls = InlinedCallsAt(*outermost, address);

    // A function is at the place of the next call, and the last at the instruction's own.
    const auto file_at = [&](size_t depth) {
      return depth < calls.size() ? FileOfCall(*unit, calls[depth])
                                  : dwarf_linesrc(row, nullptr, nullptr);
    };
    auto positions = std::make_shared<InstructionPositions>();
    for (size_t i = 0; i < calls.size(); ++i) {
      positions->inlinings.push_back({.function = FunctionOfDie(*unit, &calls[i], file_at(i + 1)),
                                      .line = NumberAttribute(calls[i], DW_AT_call_line),
                                      .parent = static_cast<InliningId>(i)});
    }
    dwarf_lineno(row, &positions->entry.line);
    positions->entry.inlining = static_cast<InliningId>(calls.size());
    return CodePositions(
        {.function = FunctionOfDie(*unit, outermost ? &*outermost : nullptr, file_at(0)),
         .positions = std::move(positions)});
  }

 private:
  const std::unique_ptr<ElfFile> file_;
  Dwarf* const dwarf_;
  DiesByAddress units_;
  absl::flat_hash_map<const void*, DiesByAddress> functions_;  // By unit.
};

}  // namespace

std::unique_ptr<DebugInfo> DebugInfo::Open(std::unique_ptr<ElfFile> file) {
  if (!file || !file->HasDwarf()) return nullptr;
  Dwarf* const dwarf = dwarf_begin_elf(file->elf(), DWARF_C_READ, nullptr);
  return dwarf ? std::make_unique<LibdwDebugInfo>(std::move(file), dwarf) : nullptr;
}

}  // namespace tickvm
