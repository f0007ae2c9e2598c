#include "tickvm/profiled_vm.h"

#include <optional>
#include <utility>
#include <vector>

#include "platform/signals.h"
#include "profiler/events/capture.h"
#include "profiler/events/code_table.h"
#include "profiler/events/event_queue.h"
#include "profiler/events/locks.h"
#include "profiler/sampler/gate.h"
#include "profiler/sampler/thread_registry.h"

namespace tickvm {
namespace {

// The sampler thread cannot signal a thread in the host's code, and may have left word for it.
void OnLeavingHostCode() {
  signal_safe::SampledThread* const thread =
      signal_safe::this_sampled_thread.load(std::memory_order_acquire);
  if (!thread) return;
  if (thread->rounds_are_paused.load(std::memory_order_relaxed)) signal_safe::ResumeRounds(*thread);
  if (thread->host_time_owed.load(std::memory_order_relaxed) != Nanoseconds::zero()) {
    signal_safe::SettleHostTime(*thread);
  }
}

}  // namespace

// What a CodeMoveScope has gathered.
struct internal::PendingMoves {
  std::vector<Address> frozen_stack;
  std::vector<CodeHandle> deleted;
  std::vector<std::pair<CodeHandle, Address>> moved;
};

ProfiledVm::ProfiledVm(ExecutionState& execution, const VmLayout& layout)
    : execution_(execution), layout_(layout) {
  const std::lock_guard lock(profiler_locks.code);
  CodeTable::Get().AddVm(this);
}

ProfiledVm::~ProfiledVm() {
  const std::lock_guard lock(profiler_locks.code);
  CodeTable::Get().RemoveVm(this);
}

CodeHandle ProfiledVm::CodeCreated(AddressRange range, CodeInfo info) {
  const std::lock_guard lock(profiler_locks.code);
  return CodeTable::Get().Add({range, std::move(info), this});
}

void ProfiledVm::CodeMoved(CodeHandle code, Address new_start) {
  std::optional<CodeMoveScope> own_scope;
  if (!moves_) own_scope.emplace(*this);
  moves_->moved.emplace_back(code, new_start);
}

void ProfiledVm::CodeDeleted(CodeHandle code) {
  if (moves_) return moves_->deleted.push_back(code);
  const std::lock_guard lock(profiler_locks.code);
  CodeTable::Get().Remove(code);
}

void ProfiledVm::CodeRenamed(CodeHandle code, std::shared_ptr<const FunctionInfo> function) {
  const std::lock_guard lock(profiler_locks.code);
  CodeTable::Get().Rename(code, std::move(function));
}

bool ProfiledVm::WantsCodeExits() { return EventQueue::Get().is_timing(); }

void ProfiledVm::CodeExited(CodeHandle code, int line, int column, std::string reason) {
  CodeExited(code, InliningId::kNone, nullptr, line, column, std::move(reason));
}

void ProfiledVm::CodeExited(CodeHandle code, InliningId inlining,
                            std::shared_ptr<const FunctionInfo> function, int line, int column,
                            std::string reason) {
  const std::lock_guard lock(profiler_locks.code);
  const LiveCode& left = CodeTable::Get().Find(code);
  if (inlining == InliningId::kNone) function = left.info.function;
  EventQueue::Get().Post(
      std::make_unique<CodeExit>(CodeExit{signal_safe::ReadClock(), this, left.range, inlining,
                                          std::move(function), line, column, std::move(reason)}));
}

VmEntryScope::VmEntryScope(ProfiledVm& vm, VmState state)
    : Scope(Kind::kVmEntry),
      outer_vm_(internal::this_thread.vm),
      outer_exit_frame_(outer_vm_ ? outer_vm_->execution().top_exit_frame : 0),
      state_(vm.execution_, state) {
  ThreadRegistry::ThisThread();
  OnLeavingHostCode();
  Publish();
  internal::this_thread.vm = &vm;
  opened_gate_ = OpenGate(internal::this_thread.gate);
}

VmEntryScope::~VmEntryScope() {
  if (opened_gate_) CloseGate(internal::this_thread.gate);
  internal::this_thread.vm = outer_vm_;
}

HostCallScope::HostCallScope(ProfiledVm& vm, VmState state)
    : Scope(Kind::kHostCall), state_(vm.execution_, state) {
  Publish();
  closed_gate_ = CloseGate(internal::this_thread.gate);
}

HostCallScope::~HostCallScope() {
  if (!closed_gate_) return;
  OnLeavingHostCode();
  OpenGate(internal::this_thread.gate);
}

CodeMoveScope::CodeMoveScope(ProfiledVm& vm) : vm_(vm) {
  vm.moves_ = std::make_unique<internal::PendingMoves>();
  std::vector<Address>& frozen = vm.moves_->frozen_stack;
  frozen =
      CaptureThisThread(signal_safe::handler_state.native_frames, CaptureFrom::kExitFrame).words;

  const std::lock_guard lock(profiler_locks.code);
  vm.frozen_size_ = frozen.size();
  internal::SignalFence();
  vm.frozen_stack_ = frozen.data();
  internal::SignalFence();
}

CodeMoveScope::~CodeMoveScope() {
  const std::unique_ptr<internal::PendingMoves> moves = std::move(vm_.moves_);
  // No tick may see the old stack after the moves, or the new stack before them.
  const platform::SignalsBlocked no_ticks(signal_safe::kTickSignal);
  const std::lock_guard lock(profiler_locks.code);
  CodeTable& table = CodeTable::Get();
  for (const CodeHandle code : moves->deleted) table.Remove(code);
  for (const auto& [code, new_start] : moves->moved) {
    const AddressRange old = table.Move(code, new_start);
    for (AsyncCallersScope* async = vm_.async_callers_; async; async = async->outer_callers_) {
      for (Address& caller : std::span(async->callers_, async->size_)) {
        if (old.Contains(caller)) caller += new_start - old.start;
      }
    }
  }
  vm_.frozen_stack_ = nullptr;
}

AsyncCallersScope::AsyncCallersScope(ProfiledVm& vm)
    : Scope(Kind::kAsyncCallers), vm_(vm), outer_callers_(std::exchange(vm.async_callers_, this)) {
  Publish();
}

AsyncCallersScope::~AsyncCallersScope() { vm_.async_callers_ = outer_callers_; }

bool AsyncCallersScope::Add(Address identity) {
  if (size_ == kMaxCallers) {
    callers_[size_ - 1] = kOmittedFrames;
    return false;
  }
  callers_[size_] = identity;
  internal::SignalFence();
  ++size_;
  return true;
}

}  // namespace tickvm
