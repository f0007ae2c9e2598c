#include "vm/code/frames.h"

#include "vm/code/code_spaces.h"
#include "vm/code/execution.h"
#include "vm/code/jit_code.h"
#include "vm/code/static_code.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {

FrameIterator::FrameIterator(Isolate& vm) : vm_(vm) {
  StartAtExit(vm.execution_state.top_exit_frame);
}

void FrameIterator::StartAtExit(Address exit_frame) {
  fp_ = reinterpret_cast<std::byte*>(exit_frame);
  callee_fp_ = nullptr;
  type_ = FrameType::kStub;
}

void FrameIterator::Advance() {
  if (type_ == FrameType::kEntry) return StartAtExit(slot<Address>(FrameLayout::kSavedExitFrame));
  callee_fp_ = fp_;
  fp_ = slot<std::byte*>(0);
  type_ = FrameTypeAt(return_address());
}

std::span<Value> FrameIterator::PushedBelow(int offset) const {
  if (callee_fp_ == nullptr) return {};
  return {reinterpret_cast<Value*>(callee_fp_ + FrameLayout::kReceiver), &slot<Value>(offset)};
}

JitCode* FrameIterator::jit_code() const { return vm_.execution().PlaceOf(return_address()).code; }

const Site& FrameIterator::site() const { return *vm_.execution().PlaceOf(return_address()).site; }

// The two links change in one instruction, so that no sample finds one without the other.
void FrameIterator::ReplaceWithInterpreted(std::byte* fp) {
  using Links [[gnu::vector_size(2 * kWordSize), gnu::aligned(kWordSize)]] = Address;
  internal::SignalFence();
  *reinterpret_cast<volatile Links*>(callee_fp_) =
      Links{AddressOf(fp), AddressOf(StubAddress(vm_, Stub::kResume))};
  internal::SignalFence();
  fp_ = fp;
  type_ = FrameType::kInterpreted;
}

}  // namespace tickvm::js
