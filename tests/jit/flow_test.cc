#include "vm/jit/flow.h"

#include <gtest/gtest.h>

#include <string>

#include "vm/compiler/bytecode_builder.h"
#include "vm/compiler/compiler.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

class FlowTest : public testing::Test {
 protected:
  static constexpr Register r0{0}, r1{1}, r2{2};

  // Of what the test has given the builder.
  std::vector<FlowNode> Analyze() {
    EXPECT_TRUE(builder.Finish(info, /*parameter_count=*/0, /*register_count=*/4).ok());
    return Flow(*info).nodes();
  }

  static std::string Members(const RegisterSet& set) {
    std::string names;
    for (const Register reg : {r0, r1, r2}) {
      if (set.Contains(reg)) names += "r" + std::to_string(static_cast<int>(reg));
    }
    return names;
  }

  const Isolate::Owner vm = Isolate::New({}).value();
  // A function that has not been compiled, whose bytecode the test then writes.
  SharedFunction* const info =
      RunScript(*vm, std::make_shared<Script>("flow.js", std::string("() => {}")))
          .value()
          .As<JSFunction>()
          ->info;
  BytecodeBuilder builder{*vm};
};

TEST_F(FlowTest, ARegisterIsLiveFromItsWriteToItsLastRead) {
  builder.Emit(Opcode::kLoadInt, {r1, 1});
  builder.Emit(Opcode::kAdd, {r2, r0, r1});
  builder.Emit(Opcode::kReturn, {r2});
  const std::vector<FlowNode> nodes = Analyze();

  EXPECT_EQ(Members(nodes[0].live_before), "r0");
  EXPECT_EQ(Members(nodes[1].live_before), "r0r1");
  EXPECT_EQ(Members(nodes[1].live_during), "");
  EXPECT_EQ(Members(nodes[1].live_after), "r2");
}

TEST_F(FlowTest, WhatALoopsStartReadsStaysLiveToItsEnd) {
  const Label header = builder.NewLabel();
  builder.Bind(header);
  builder.Emit(Opcode::kLoopHeader);
  builder.Emit(Opcode::kMove, {r1, r0});
  builder.Emit(Opcode::kJumpIfTrue, {r1, header});
  builder.Emit(Opcode::kReturn, {r2});
  const std::vector<FlowNode> nodes = Analyze();

  EXPECT_EQ(Members(nodes[2].live_before), "r0r1r2");
  EXPECT_EQ(Members(nodes[3].live_before), "r2");
  EXPECT_EQ(Members(Flow(*info).AssignedInLoop(0)), "r1");
}

TEST_F(FlowTest, WhatOnePathDoesNotWriteIsLiveBeforeTheBranch) {
  const Label join = builder.NewLabel();
  builder.Emit(Opcode::kJumpIfTrue, {r0, join});
  builder.Emit(Opcode::kLoadInt, {r1, 1});
  builder.Bind(join);
  builder.Emit(Opcode::kReturn, {r1});
  const std::vector<FlowNode> nodes = Analyze();

  EXPECT_EQ(Members(nodes[0].live_before), "r0r1");
}

TEST_F(FlowTest, WhatAHandlerReadsStaysLiveWhileTheInstructionThatWritesItRuns) {
  const Label start = builder.NewLabel(), end = builder.NewLabel(), handler = builder.NewLabel();
  builder.Bind(start);
  builder.Emit(Opcode::kToNumber, {r1, r0});
  builder.Bind(end);
  builder.Emit(Opcode::kReturn, {r1});
  builder.AddHandler(start, end, handler);
  builder.Bind(handler);
  builder.Emit(Opcode::kCatch, {r2});
  builder.Emit(Opcode::kReturn, {r1});
  const std::vector<FlowNode> nodes = Analyze();

  EXPECT_EQ(Members(nodes[0].live_during), "r1");
  EXPECT_EQ(Members(nodes[0].live_before), "r0r1");
}

}  // namespace
}  // namespace tickvm::js
