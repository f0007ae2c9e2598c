// Runs the calling thread one instruction at a time, and checks the
// profiler's walk at each against the true stack.
//
// The truth comes from watching the instructions themselves: a call pushes a frame, which lasts
// until it returns or an exception passes it. No frame rule has a part in that.

#pragma once

#include <ucontext.h>

#include <array>
#include <cstdint>
#include <set>
#include <string>

#include "profiler/signal/registers.h"
#include "tests/profiles/seen_stacks.h"
#include "tickvm/code_listener.h"
#include "tickvm/profiled_vm.h"

namespace tickvm::js {

class Stepper final : public CodeListener {
 public:
  struct Counts {
    uint64_t steps = 0;
    uint64_t interpreted = 0;  // Steps by the kind of their innermost frame.
    uint64_t baseline = 0;
    uint64_t inlined = 0;  // Steps with an inlined call on the stack, counting each place once.
    uint64_t while_moving = 0;
    uint64_t moves = 0;
    uint64_t with_heap_protected = 0;
    uint64_t wrong = 0;
    uint64_t misaligned = 0;
  };

  // Watching instructions tells nothing of inlined calls, nor of the frames that exits make of
  // them.
  enum class Truth : bool { kNone, kCalls };

  explicit Stepper(const ProfiledVm& vm, Truth truth = Truth::kCalls);
  ~Stepper() override;

  void Resume();
  void Pause();

  const Counts& counts() const { return counts_; }
  // Each as "outer:line inner:line ", with its inlined frames.
  std::set<std::string> StacksSeen();
  std::string first_errors() const { return errors_.data(); }

 private:
  using Registers = signal_safe::Registers;
  using Name = std::array<char, 48>;

  struct Code {
    AddressRange range;
    CodeKind kind;
    Name name;
    CodeInfo info;
  };

  struct TrueFrame {
    Address callers_sp;  // Before the call.
    bool is_function = false;
    // In a stub that has yet to enter the function, such as the one that compiles it.
    bool preparing = false;
    uint64_t entered_at = 0;
    Name name{};
  };

  void OnCodeCreated(AddressRange range, const CodeInfo& info) override;
  void OnCodeMoved(Address from, Address to) override;
  void OnCodeDeleted(Address start) override;
  Code* FindCode(Address address);

  bool Step(const ucontext_t& context);
  bool IsGenerated(Address pc) const;
  void FollowInstruction(const Registers& registers);
  void EndFramesUpTo(Address sp);
  size_t Walk(const Registers& registers);
  void Compare(Address pc, size_t walked);
  void Remember(size_t walked);
  void Report(Address pc, size_t walked);

  const ProfiledVm& vm_;
  const Truth truth_;
  SeenStacks seen_;
  std::array<Code, 4096> code_{};
  size_t code_count_ = 0;
  std::array<uint16_t, 1024> code_hints_{};
  std::array<TrueFrame, 256> frames_{};
  size_t depth_ = 0;
  std::array<Address, 1024> words_{};
  Address previous_pc_ = 0;
  Address previous_fp_ = 0;
  int steps_in_compiler_ = 0;
  size_t code_count_at_compilation_ = 0;
  bool skipping_compiler_ = false;
  Counts counts_;
  uint64_t last_wrong_step_ = 0;  // Of a run of wrong steps only the first is described.
  std::array<char, 4096> errors_{};
  CodeSubscription subscription_{*this};
};

}  // namespace tickvm::js
