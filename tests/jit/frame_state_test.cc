#include "vm/jit/frame_state.h"

#include <gtest/gtest.h>

namespace tickvm::js {
namespace {

class FrameStateTest : public testing::Test {
 protected:
  static constexpr Register r0{0}, r1{1};
  static constexpr ShapeId kShape{-64}, kOtherShape{-128};

  bool Emits(absl::FunctionRef<void()> step) {
    const uint32_t before = masm.offset();
    step();
    return masm.offset() != before;
  }

  MacroAssembler masm;
  FrameState state{masm};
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
  state.Learn(r1, Types::kOtherObject, kShape);

  EXPECT_EQ(state.Boxed(r0), state.Boxed(r1));
  EXPECT_EQ(state.Peek(r0).types, Types::kOtherObject);
  EXPECT_EQ(state.Peek(r0).shape, kShape);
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
  EXPECT_EQ(state.Peek(r1).types, Types::kString);
}

TEST_F(FrameStateTest, ACallKeepsTypesButNeitherShapesNorMachineRegisters) {
  state.Boxed(r0);
  state.Learn(r0, Types::kOtherObject, kShape);
  state.AfterCall();

  EXPECT_EQ(state.Peek(r0).types, Types::kOtherObject);
  EXPECT_EQ(state.Peek(r0).shape, ShapeId{});
  EXPECT_TRUE(Emits([&] { state.Boxed(r0); }));
}

TEST_F(FrameStateTest, AJoinKeepsOnlyWhatBothPathsAgreeOn) {
  Bindings joined{{.reg = r0, .types = Types::kOtherObject, .word_reg = 0, .shape = kShape},
                  {.reg = r1, .types = Types::kInt32, .constant = Value::Int32(1)}};
  FrameState::Join(joined,
                   {{.reg = r0, .types = Types::kFunction, .word_reg = 0, .shape = kOtherShape}});

  EXPECT_EQ(joined[0].types, Types::kObject);
  EXPECT_EQ(joined[0].word_reg, 0);
  EXPECT_EQ(joined[0].shape, ShapeId{});
  EXPECT_EQ(joined[1].types, Types::kAny);
  EXPECT_FALSE(joined[1].constant.has_value());
}

}  // namespace
}  // namespace tickvm::js
