#include "vm/jit/frame_state.h"

#include <gtest/gtest.h>

#include "vm/jit/join.h"
#include "vm/jit/loop_state.h"
#include "vm/jit/transition.h"

namespace tickvm::js {
namespace {

class FrameStateTest : public testing::Test {
 protected:
  static constexpr Register r0{0}, r1{1};
  static constexpr ShapeId kShape{-64}, kOtherShape{-128};
  static constexpr ValueFacts kOfShape{.types = Types::kOtherObject, .shape = kShape};

  bool Emits(absl::FunctionRef<void()> step) {
    const uint32_t before = masm.offset();
    step();
    return masm.offset() != before;
  }

  MacroAssembler masm;
  StateContext context{masm, nullptr};
  FrameState state{context};
};

TEST_F(FrameStateTest, ARegisterIsLoadedFromItsSlotOnlyOnce) {
  EXPECT_TRUE(Emits([&] { state.Boxed(r0); }));
  EXPECT_FALSE(Emits([&] { state.Boxed(r0); }));
}

TEST_F(FrameStateTest, AResultReachesItsSlotOnlyWhenFlushed) {
  EXPECT_FALSE(Emits([&] { state.DefineWord(r0, Types::kInt32, /*unboxed=*/true); }));
  EXPECT_FALSE(Emits([&] { state.Flush(RegisterSet()); }));
  EXPECT_TRUE(Emits([&] { state.Flush(RegisterSet::All()); }));
  EXPECT_FALSE(Emits([&] { state.Flush(RegisterSet::All()); }));
}

TEST_F(FrameStateTest, ACopySharesItsMachineRegisterAndWhatIsLearnedOfIt) {
  state.Boxed(r0);
  EXPECT_FALSE(Emits([&] { state.Copy(r1, r0); }));
  state.Learn(r1, kOfShape);

  EXPECT_EQ(state.Boxed(r0), state.Boxed(r1));
  EXPECT_EQ(state.Peek(r0).facts.types, Types::kOtherObject);
  EXPECT_EQ(state.Peek(r0).facts.shape, kShape);
}

TEST_F(FrameStateTest, TheValueUsedLongestAgoIsSavedWhenMachineRegistersRunOut) {
  for (uint32_t i = 0; i < kValueRegisters.size(); ++i) {
    state.DefineWord(static_cast<Register>(i), Types::kString, /*unboxed=*/false);
  }
  state.Word(r0);
  EXPECT_TRUE(Emits([&] { state.DefineWord(Register{20}, Types::kAny, /*unboxed=*/false); }));

  EXPECT_TRUE(state.Peek(r0).dirty);
  EXPECT_FALSE(state.Peek(r1).dirty);
  EXPECT_EQ(state.Peek(r1).word_reg, Binding::kNowhere);
  EXPECT_EQ(state.Peek(r1).facts.types, Types::kString);
}

TEST_F(FrameStateTest, ACallKeepsTypesButNeitherShapesNorMachineRegisters) {
  state.Boxed(r0);
  state.Learn(r0, kOfShape);
  state.PrepareForCall();

  EXPECT_EQ(state.Peek(r0).facts.types, Types::kOtherObject);
  EXPECT_EQ(state.Peek(r0).facts.shape, ShapeId{});
  EXPECT_TRUE(Emits([&] { state.Boxed(r0); }));
}

TEST_F(FrameStateTest, OneSlotSavesAValueForAllItsCopiesUntilItsRegisterDies) {
  state.DefineWord(r0, Types::kString, /*unboxed=*/false);
  state.Copy(r1, r0);
  state.PrepareForCall();
  EXPECT_FALSE(state.Peek(r0).dirty);
  EXPECT_EQ(state.RecoveryOf(state.Peek(r1)).from, Recovery::From::kOtherSlot);

  EXPECT_TRUE(Emits([&] { state.DefineConstant(r0, Value::Null()); }));
  EXPECT_FALSE(state.Peek(r1).dirty);
}

TEST_F(FrameStateTest, AFieldIsRecalledUntilAnyObjectHasItWritten) {
  const Variable field{Variable::Kind::kInlineSlot, 0, 24};
  const HeldVariable of_r0{state.ValueOf(r0), field};
  state.DefineWord(r1, Types::kInt32, /*unboxed=*/false);
  state.RememberLoad(r1, of_r0);
  state.ForgetVariable({Variable::Kind::kInlineSlot, 0, 32});
  EXPECT_TRUE(state.TryRecall(Register{2}, of_r0));
  EXPECT_EQ(state.Peek(Register{2}).facts.types, Types::kInt32);
  state.ForgetVariable(field);
  EXPECT_FALSE(state.TryRecall(Register{3}, of_r0));
}

TEST_F(FrameStateTest, AJoinKeepsOnlyWhatBothPathsAgreeOn) {
  state.Boxed(r0);
  FrameState other = state;
  state.Learn(r0, kOfShape);
  state.DefineConstant(r1, Value::Int32(1));
  other.Learn(r0, {.types = Types::kFunction, .shape = kOtherShape});
  other.DefineConstant(r1, Value::Int32(2));
  const FrameState joined = JoinOf({{&state, &other}}, RegisterSet::All());

  EXPECT_EQ(joined.Peek(r0).facts.types, Types::kObject);
  EXPECT_EQ(joined.Peek(r0).word_reg, state.Peek(r0).word_reg);
  EXPECT_EQ(joined.Peek(r0).facts.shape, ShapeId{});
  EXPECT_FALSE(joined.Peek(r1).facts.constant.has_value());
  EXPECT_TRUE(joined.Peek(r1).unboxed);
  EXPECT_FALSE(Transition(other, joined.bindings(), RegisterSet::All()).is_empty());
  EXPECT_TRUE(Transition(joined, joined.bindings(), RegisterSet::All()).is_empty());
}

TEST_F(FrameStateTest, ALoopsHeaderTakesOverTheChecksOfWhatTheLoopNeverWrites) {
  const Bindings after_turn{{.reg = r0, .word_reg = 0, .facts = kOfShape}};
  LoopKnowledge loop{state.bindings(), &after_turn, RegisterSet::All(), {}, /*bets=*/true};
  const Bindings assumed = AssumedAtHeader(loop, context);
  EXPECT_EQ(BindingOf(assumed, r0).facts.shape, kShape);
  EXPECT_EQ(Transition(state, assumed, loop.live).unproven().size(), 1u);

  loop.bets = false;
  EXPECT_TRUE(Transition(state, AssumedAtHeader(loop, context), loop.live).unproven().empty());
}

}  // namespace
}  // namespace tickvm::js
