#include "vm/code/code_spaces.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "vm/code/execution.h"
#include "vm/code/upcalls.h"
#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

constexpr size_t kCodePageSize = 4096;

// In proportion to the heap, which is small where the process's address space is.
size_t MaxBytecodeBytes(Isolate& vm) {
  return std::clamp(std::bit_floor(vm.heap().max_bytes() / 4), kGiB / 32, kGiB);
}

constexpr size_t RoundUpTo(size_t size, size_t unit) { return (size + unit - 1) & ~(unit - 1); }

// Leaves a gap after each block, so that a return address at its very end still lies in it.
constexpr size_t BlockFootprint(size_t size) { return RoundUpTo(size + 1, 16); }

std::byte* ReserveCodeMemory(size_t size, int protection) {
  void* const memory =
      mmap(nullptr, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) VM_FATAL("cannot reserve address space for code");
  return static_cast<std::byte*>(memory);
}

}  // namespace

CodeSpace::CodeSpace(Isolate& vm, Contents contents, size_t half_size)
    : vm_(vm),
      contents_(contents),
      half_size_(half_size),
      reservation_(ReserveCodeMemory(
          2 * half_size, PROT_READ | (contents == Contents::kBytecode ? PROT_WRITE : PROT_EXEC))),
      rules_(contents == Contents::kBytecode ? nullptr
                                             : reinterpret_cast<uint8_t*>(ReserveCodeMemory(
                                                   2 * half_size, PROT_READ | PROT_WRITE))),
      half_(reservation_) {}

CodeSpace::~CodeSpace() {
  munmap(reservation_, reservation_size());
  if (rules_ != nullptr) munmap(rules_, reservation_size());
}

void CodeSpace::SetWritable(std::byte* start, size_t size, bool writable) const {
  if (contents_ == Contents::kBytecode) return;
  const size_t skew = reinterpret_cast<uintptr_t>(start) % kCodePageSize;
  if (mprotect(start - skew, size + skew, PROT_READ | (writable ? PROT_WRITE : PROT_EXEC)) != 0) {
    VM_FATAL("cannot change the protection of JIT code");
  }
}

CodeBlock* CodeSpace::Add(NativeCell* owner, std::span<const std::byte> code,
                          std::span<const uint8_t> rules, CodeInfo description) {
  VM_CHECK(HasRoomFor(code.size()));
  const size_t footprint = BlockFootprint(code.size());
  std::byte* const start = half_ + used_;
  used_ += footprint;
  AdjustExternalMemory(vm_, static_cast<ptrdiff_t>(footprint));
  SetWritable(start, code.size(), true);
  std::memcpy(start, code.data(), code.size());
  SetWritable(start, code.size(), false);
  if (!rules.empty()) std::memcpy(rules_ + (start - reservation_), rules.data(), rules.size());

  const auto address = reinterpret_cast<Address>(start);
  const CodeHandle handle = vm_.execution().profiled().CodeCreated({address, address + code.size()},
                                                                   std::move(description));
  starts_.push_back(start);
  blocks_.push_back(std::make_unique<CodeBlock>(
      CodeBlock{start, static_cast<uint32_t>(code.size()), handle, owner}));
  return blocks_.back().get();
}

void CodeSpace::Free(CodeBlock* block) {
  vm_.execution().profiled().CodeDeleted(block->handle);
  block->owner = nullptr;
  freed_ += BlockFootprint(block->size);
  AdjustExternalMemory(vm_, -static_cast<ptrdiff_t>(BlockFootprint(block->size)));
}

size_t CodeSpace::IndexOf(const std::byte* address) const {
  return std::upper_bound(starts_.begin(), starts_.end(), address) - starts_.begin() - 1;
}

const CodeBlock& CodeSpace::Find(const std::byte* address) const {
  return *blocks_[IndexOf(address)];
}

bool CodeSpace::WorthCompacting() const { return freed_ * 4 > used_; }

void CodeSpace::Compact(std::span<const std::byte** const> pointers,
                        absl::FunctionRef<void(CodeBlock&)> on_moved) {
  if (used_ == 0) return;
  std::byte* const other_half = half_ == reservation_ ? reservation_ + half_size_ : reservation_;
  const size_t live_size = used_ - freed_;
  SetWritable(other_half, live_size, true);
  std::byte* next = other_half;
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
  SetWritable(other_half, live_size, false);

  for (const std::byte** const pointer : pointers) {
    const size_t index = IndexOf(*pointer);
    *pointer = blocks_[index]->start + (*pointer - starts_[index]);
  }
  madvise(half_, RoundUpTo(used_, kCodePageSize), MADV_DONTNEED);
  if (rules_ != nullptr) {
    madvise(rules_ + (half_ - reservation_), RoundUpTo(used_, kCodePageSize), MADV_DONTNEED);
  }

  std::erase_if(blocks_, [](const auto& block) { return block->owner == nullptr; });
  starts_.clear();
  for (const std::unique_ptr<CodeBlock>& block : blocks_) starts_.push_back(block->start);
  half_ = other_half;
  used_ = live_size;
  freed_ = 0;
}

CodeSpaces::CodeSpaces(Isolate& vm)
    : bytecode_(vm, CodeSpace::Contents::kBytecode, MaxBytecodeBytes(vm)),
      machine_code_(vm, CodeSpace::Contents::kMachineCode, MaxBytecodeBytes(vm) / 4) {}

CodeRegion CodeSpaces::machine_code_region() const {
  return {reinterpret_cast<Address>(machine_code_.reservation()), machine_code_.reservation_size(),
          machine_code_.rules(), FrameRules().data(), FrameRules().size()};
}

}  // namespace tickvm::js
