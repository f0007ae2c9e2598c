// All that a VM tells the profiler: where its code is, what that code is called, and what the
// thread is doing. docs/own-vm.md explains the contract.
//
// Invariants:
//  - A VM runs on one thread at a time, inside a VmEntryScope.
//  - Generated code calls C++ only through an exit frame, and C++ calls it only through an entry
//    frame (FrameRule::is_entry).
//  - Code is reported before it first runs, and moves only inside a CodeMoveScope.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "tickvm/annotations.h"
#include "tickvm/code_region.h"
#include "tickvm/profiler_types.h"
#include "tickvm/thread_state.h"

namespace tickvm {

// The words that generated code writes, each with a single store.
struct ExecutionState {
  // The frame pointer of the innermost exit frame. It must be right whenever C++ runs, and is
  // ignored while the pc is in a region. An exit frame is linked as FrameRule::Link::kFramePointer
  // and has its identity, or zero, in VmLayout::exit_identity_slot.
  Address top_exit_frame = 0;
  VmState state = VmState::kIdle;
};

struct VmLayout {
  static constexpr size_t kMaxRegions = 4;

  // Unused ones are empty. Put first the one that most frames are in.
  CodeRegion regions[kMaxRegions]{};
  int16_t exit_identity_slot = 0;  // Offset from an exit frame's fp. Zero if they have none.
};

class AsyncCallersScope;
namespace internal {
struct PendingMoves;
}

class ProfiledVm {
 public:
  // `execution`, and all that `layout` points to, must outlive this object.
  ProfiledVm(ExecutionState& execution, const VmLayout& layout);
  ProfiledVm(const ProfiledVm&) = delete;
  ProfiledVm& operator=(const ProfiledVm&) = delete;
  // Reports all remaining code as deleted.
  ~ProfiledVm();

  // Each event costs an uncontended lock and a few stores. `range` is bytecode or machine code.
  CodeHandle CodeCreated(AddressRange range, CodeInfo info);
  void CodeMoved(CodeHandle code, Address new_start);
  void CodeDeleted(CodeHandle code);
  // Later ticks in `code` go to `function`.
  void CodeRenamed(CodeHandle code, std::shared_ptr<const FunctionInfo> function);

  // Execution has left `code` for a slower tier, at this place in its function's script. Profiles
  // list that as a deoptimization. It is ignored, and need not be worded, unless WantsCodeExits().
  void CodeExited(CodeHandle code, int line, int column, std::string reason);
  // The same, at a place in `function`, which is that of one of the code's inlinings.
  void CodeExited(CodeHandle code, InliningId inlining,
                  std::shared_ptr<const FunctionInfo> function, int line, int column,
                  std::string reason);
  static bool WantsCodeExits();

  const ExecutionState& execution() const { return execution_; }
  const VmLayout& layout() const { return layout_; }

  // The sample that stands in for the stack while code moves. Null data at other times.
  std::span<const Address> frozen_stack() const { return {frozen_stack_, frozen_size_}; }

 private:
  friend class AsyncCallersScope;
  friend class CodeMoveScope;
  friend class HostCallScope;
  friend class VmEntryScope;

  ExecutionState& execution_;
  const VmLayout layout_;
  const Address* frozen_stack_ = nullptr;
  size_t frozen_size_ = 0;
  AsyncCallersScope* async_callers_ = nullptr;
  std::unique_ptr<internal::PendingMoves> moves_;
};

// Sets the VM's state with two plain stores. The code in its scope must not make calls that
// fail with EINTR.
class VmStateScope {
 public:
  VmStateScope(ExecutionState& execution, VmState state)
      : execution_(execution), previous_(execution.state) {
    execution_.state = state;
    internal::SignalFence();
  }
  VmStateScope(const VmStateScope&) = delete;
  VmStateScope& operator=(const VmStateScope&) = delete;
  ~VmStateScope() {
    internal::SignalFence();
    execution_.state = previous_;
  }

 private:
  ExecutionState& execution_;
  VmState previous_;
};

// Surrounds each call from the host into the VM, nested ones too, and attaches the VM to the
// calling thread. The VM's own C++ needs none to call generated code.
class VmEntryScope : public internal::Scope {
 public:
  explicit VmEntryScope(ProfiledVm& vm, VmState state = VmState::kJs);
  ~VmEntryScope();

  // The VM that the thread was in before, if any, and that VM's top exit frame at the time.
  const ProfiledVm* outer_vm() const { return outer_vm_; }
  Address outer_exit_frame() const { return outer_exit_frame_; }

 private:
  const ProfiledVm* outer_vm_;
  Address outer_exit_frame_;
  bool opened_gate_;
  VmStateScope state_;
};

// Surrounds each call from the VM to code that may block: a host function (kExternal) or a wait
// for work (kIdle). It costs one atomic instruction.
class HostCallScope : public internal::Scope {
 public:
  explicit HostCallScope(ProfiledVm& vm, VmState state = VmState::kExternal);
  ~HostCallScope();

 private:
  bool closed_gate_;
  VmStateScope state_;
};

// Surrounds the part of a collection in which code moves and frames point to stale addresses.
// It takes a sample, to which ticks in its scope refer, and moves and deletions take effect
// together at its end. It does not nest, and no code is created or run inside it.
class CodeMoveScope {
 public:
  explicit CodeMoveScope(ProfiledVm& vm);
  CodeMoveScope(const CodeMoveScope&) = delete;
  CodeMoveScope& operator=(const CodeMoveScope&) = delete;
  ~CodeMoveScope();

 private:
  ProfiledVm& vm_;
};

// Shows the functions that await a job as callers of the frames in its scope.
class AsyncCallersScope : public internal::Scope {
 public:
  static constexpr size_t kMaxCallers = 128;

  explicit AsyncCallersScope(ProfiledVm& vm);
  ~AsyncCallersScope();

  // Adds the next caller outwards, by an address in its code, which follows that code if it
  // moves. Returns false once the chain is full, and then marks it as cut.
  bool Add(Address identity);

  std::span<const Address> callers() const { return {callers_, size_}; }

 private:
  friend class CodeMoveScope;

  ProfiledVm& vm_;
  AsyncCallersScope* outer_callers_;
  size_t size_ = 0;
  Address callers_[kMaxCallers];
};

}  // namespace tickvm
