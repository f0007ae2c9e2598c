#include "vm/interpreter/static_code_builder.h"

#include <utility>

namespace tickvm::js {
namespace {

constexpr int kStubAlignment = 16;
// Handlers are short and jumped to at random, so each should span as few fetches as it can.
constexpr int kHandlerAlignment = 32;

std::string SymbolOf(Stub stub) {
  return "tickvm_stub_" + std::string(kStubNames[static_cast<size_t>(stub)]);
}

}  // namespace

StaticCodeBuilder::StaticCodeBuilder() {
  for (CodeLabel& label : stub_labels_) label = masm_.NewLabel();
}

uint32_t StaticCodeBuilder::BeginSymbol(std::string name, int alignment, FrameLink link,
                                        FrameRole role) {
  masm_.EmitDeferred();
  masm_.Align(alignment);
  masm_.SetFrame(link, role);
  symbols_.push_back({std::move(name), masm_.offset()});
  return masm_.offset();
}

void StaticCodeBuilder::BindStub(Stub stub) {
  masm_.Bind(LabelOf(stub));
  offsets_.stubs[static_cast<size_t>(stub)] = masm_.offset();
}

void StaticCodeBuilder::BeginStub(Stub stub) {
  BeginSymbol(SymbolOf(stub), kStubAlignment, FrameLink::kFrameless, FrameRole::kStub);
  BindStub(stub);
}

void StaticCodeBuilder::BeginStubThatIsReturnedTo(Stub stub, FrameRole role) {
  BeginSymbol(SymbolOf(stub), kStubAlignment, FrameLink::kLinked, role);
  // Unwinders judge a return address by the byte before it.
  masm_.Nop();
  BindStub(stub);
}

void StaticCodeBuilder::BeginHandler(Opcode opcode) {
  offsets_.handlers[static_cast<size_t>(opcode)] =
      BeginSymbol("tickvm_handler_" + std::string(InfoOf(opcode).name), kHandlerAlignment,
                  FrameLink::kLinked, FrameRole::kInterpreter);
}

void StaticCodeBuilder::BeginSubroutine(Opcode opcode) {
  offsets_.subroutines[static_cast<size_t>(opcode)] =
      BeginSymbol("tickvm_subroutine_" + std::string(InfoOf(opcode).name), kStubAlignment,
                  FrameLink::kFrameless, FrameRole::kStub);
}

}  // namespace tickvm::js
