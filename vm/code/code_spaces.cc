#include "vm/code/code_spaces.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "platform/debuggers.h"
#include "vm/assembler/code_writing.h"
#include "vm/code/execution.h"
#include "vm/code/frame_rules.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

constexpr size_t RoundUpTo(size_t size, size_t unit) { return (size + unit - 1) & ~(unit - 1); }

// Leaves a gap after each block, so that a return address at its very end still lies in it.
constexpr size_t BlockFootprint(size_t size) { return RoundUpTo(size + 1, 16); }

// Made with a VM's first JIT code, so that a start pays nothing for it.
class JitCodeForDebuggers final : public Extension {
 public:
  explicit JitCodeForDebuggers(Isolate& vm)
      : code_(RangeOf(vm.execution().code().machine_code())) {}

 private:
  static AddressRange RangeOf(const CodeSpace& space) {
    return {AddressOf(space.reservation()),
            AddressOf(space.reservation()) + space.reservation_size()};
  }

  platform::FramePointerCode code_;
};

}  // namespace

std::optional<CodeMemory> CodeMemory::Reserve(size_t max_heap_bytes) {
  using enum platform::Access;
  // In proportion to the heap, which is small where the process's address space is.
  const size_t bytes = 2 * std::clamp(std::bit_floor(max_heap_bytes / 4), kGiB / 32, kGiB);
  auto bytecode = platform::MappedMemory::Map(bytes, kReadWrite);
  auto machine_code = platform::MappedMemory::Map(bytes / 4, kNone);
  auto frame_rules = platform::MappedMemory::Map(bytes / 4, kReadWrite);
  if (!bytecode || !machine_code || !frame_rules) return std::nullopt;
  return CodeMemory{*std::move(bytecode), *std::move(machine_code), *std::move(frame_rules)};
}

CodeSpace::CodeSpace(Isolate& vm, Contents contents, std::span<std::byte> memory,
                     std::span<std::byte> rules)
    : vm_(vm),
      contents_(contents),
      half_size_(memory.size() / 2),
      reservation_(memory.data()),
      rules_(reinterpret_cast<uint8_t*>(rules.data())),
      half_(reservation_) {}

bool CodeSpace::Write(std::span<std::byte> range, absl::FunctionRef<void()> write) {
  if (contents_ == Contents::kMachineCode) {
    is_denied_ = is_denied_ || !WriteCode(range, write);
  } else {
    write();
  }
  return !is_denied_;
}

CodeBlock* CodeSpace::Add(NativeCell* owner, std::span<const std::byte> code,
                          std::span<const uint8_t> rules, CodeInfo description) {
  const size_t footprint = BlockFootprint(code.size());
  std::byte* const start = half_ + used_;
  if (!HasRoomFor(code.size()) ||
      !Write({start, code.size()}, [&] { std::ranges::copy(code, start); })) {
    return nullptr;
  }
  if (contents_ == Contents::kMachineCode) vm_.extension<JitCodeForDebuggers>();
  used_ += footprint;
  if (!rules.empty()) std::memcpy(rules_ + (start - reservation_), rules.data(), rules.size());

  const auto address = reinterpret_cast<Address>(start);
  const CodeHandle handle = vm_.execution().profiled().CodeCreated({address, address + code.size()},
                                                                   std::move(description));
  starts_.push_back(start);
  blocks_.push_back(std::make_unique<CodeBlock>(
      CodeBlock{start, static_cast<uint32_t>(code.size()), handle, owner}));
  AddExternalMemory(vm_, blocks_.back().get(), "(code)", footprint);
  return blocks_.back().get();
}

void CodeSpace::Free(CodeBlock* block) {
  vm_.execution().profiled().CodeDeleted(block->handle);
  block->owner = nullptr;
  freed_ += BlockFootprint(block->size);
  RemoveExternalMemory(vm_, block, BlockFootprint(block->size));
}

size_t CodeSpace::IndexOf(const std::byte* address) const {
  return std::upper_bound(starts_.begin(), starts_.end(), address) - starts_.begin() - 1;
}

const CodeBlock& CodeSpace::Find(const std::byte* address) const {
  return *blocks_[IndexOf(address)];
}

bool CodeSpace::WorthCompacting() const { return freed_ * 4 > used_; }

void CodeSpace::CopyLiveBlocks(std::byte* next, absl::FunctionRef<void(CodeBlock&)> on_moved) {
  for (const std::unique_ptr<CodeBlock>& block : blocks_) {
    if (block->owner == nullptr) continue;
    std::memcpy(next, block->start, block->size);
    if (rules_ != nullptr) {
      std::memcpy(rules_ + (next - reservation_), rules_ + (block->start - reservation_),
                  block->size);
    }
    block->start = next;
    next += BlockFootprint(block->size);
    vm_.execution().profiled().CodeMoved(block->handle, reinterpret_cast<Address>(block->start));
    on_moved(*block);
  }
}

void CodeSpace::Compact(std::span<const std::byte** const> pointers,
                        absl::FunctionRef<void(CodeBlock&)> on_moved) {
  if (used_ == 0) return;
  std::byte* const other_half = half_ == reservation_ ? reservation_ + half_size_ : reservation_;
  const size_t live_size = used_ - freed_;
  const bool copied = Write({other_half, live_size}, [&] { CopyLiveBlocks(other_half, on_moved); });
  if (!copied) return;

  for (const std::byte** const pointer : pointers) {
    const size_t index = IndexOf(*pointer);
    *pointer = blocks_[index]->start + (*pointer - starts_[index]);
  }
  const size_t old_size = RoundUpTo(used_, platform::PageSize());
  platform::DiscardPages({half_, old_size});
  if (rules_ != nullptr) {
    platform::DiscardPages(
        {reinterpret_cast<std::byte*>(rules_) + (half_ - reservation_), old_size});
  }

  std::erase_if(blocks_, [](const auto& block) { return block->owner == nullptr; });
  starts_.clear();
  for (const std::unique_ptr<CodeBlock>& block : blocks_) starts_.push_back(block->start);
  half_ = other_half;
  used_ = live_size;
  freed_ = 0;
}

CodeSpaces::CodeSpaces(Isolate& vm, CodeMemory memory)
    : memory_(std::move(memory)),
      bytecode_(vm, CodeSpace::Contents::kBytecode, memory_.bytecode.bytes()),
      machine_code_(vm, CodeSpace::Contents::kMachineCode, memory_.machine_code.bytes(),
                    memory_.frame_rules.bytes()) {}

CodeRegion CodeSpaces::machine_code_region() const {
  return {reinterpret_cast<Address>(machine_code_.reservation()), machine_code_.reservation_size(),
          machine_code_.rules(), FrameRules().data(), FrameRules().size()};
}

}  // namespace tickvm::js
