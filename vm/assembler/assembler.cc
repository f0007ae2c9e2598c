// The part of the assembler that is the same for every CPU.

#include "vm/assembler/assembler.h"

#include <array>
#include <bit>
#include <utility>

#include "vm/assembler/output.h"
#include "vm/base/check.h"

namespace tickvm::js {

Assembler::Assembler(Listing listing) : out_(new Output) {
  out_->holder.init(asmjit::Environment(Machine::kArch));
  out_->holder.setErrorHandler(out_.get());
  if (listing == Listing::kKeep) {
    out_->logger.setIndentation(asmjit::FormatIndentationGroup::kCode, 20);
    out_->logger.setIndentation(asmjit::FormatIndentationGroup::kLabel, 16);
    out_->holder.setLogger(&out_->logger);
  }
  out_->holder.attach(&out_->machine.a);
}

Assembler::~Assembler() = default;

CodeLabel Assembler::NewLabel() { return {out_->machine.a.newLabel().id()}; }

void Assembler::Bind(CodeLabel label) {
  out_->machine.a.bind(asmjit::Label(label.id));
  out_->machine.ForgetFlags();
}

void Assembler::Align(int bytes) { out_->machine.a.align(asmjit::AlignMode::kCode, bytes); }

void Assembler::Nop() { out_->machine.a.nop(); }

CodeLabel Assembler::Defer(absl::AnyInvocable<void()> emit) {
  deferred_.push_back({NewLabel(), marks_.back(), heading_, std::move(emit)});
  return deferred_.back().start;
}

void Assembler::EmitDeferred() {
  is_emitting_deferred_ = true;
  heading_.clear();
  // Deferred code may defer more.
  while (!deferred_.empty()) {
    for (Deferred& code : std::exchange(deferred_, {})) {
      if (code.heading != heading_) {
        heading_ = std::move(code.heading);
        out_->logger.logf("%s  (out of line)\n", heading_.c_str());
      }
      Mark(code.context);
      Bind(code.start);
      code.emit();
    }
  }
  is_emitting_deferred_ = false;
}

CodeLabel Assembler::Data(std::span<const std::byte> bytes) {
  const auto [entry, is_new] =
      data_.try_emplace(std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
  if (is_new) entry->second = NewLabel();
  return entry->second;
}

CodeLabel Assembler::RepeatedInVector(uint16_t unit, Width width) {
  std::array<uint16_t, kVectorBytes / 2> lanes;
  lanes.fill(width == Width::k8 ? unit * 0x0101 : unit);
  return Data(std::as_bytes(std::span(lanes)));
}

void Assembler::LoadDouble(DoubleReg to, double constant, Reg temporary) {
  const auto bits = std::bit_cast<uint64_t>(constant);
  if (bits == 0) return ClearVector(to);
  Move(temporary.whole(), bits);
  MoveBits(to, temporary);
}

void Assembler::JumpByTable(std::span<const CodeLabel> targets) {
  const CodeLabel table = NewLabel();
  LoadAddress(kResult, table);
  SignExtend(kIndex, At(kResult, 0, Width::k32).Indexed(kIndex, 2));
  Add(kResult, kResult, kIndex);
  Jump(kResult);
  Bind(table);
  for (const CodeLabel target : targets) {
    out_->machine.a.embedLabelDelta(asmjit::Label(target.id), asmjit::Label(table.id),
                                    sizeof(int32_t));
  }
}

uint32_t Assembler::offset() const { return out_->machine.a.offset(); }

uint32_t Assembler::OffsetOf(CodeLabel label) const { return out_->holder.labelOffset(label.id); }

std::span<const std::byte> Assembler::Finish() {
  EmitDeferred();
  for (const auto& [bytes, label] : data_) {
    out_->machine.a.align(asmjit::AlignMode::kData, kVectorBytes);
    Bind(label);
    out_->machine.a.embed(bytes.data(), bytes.size());
  }
  // Fills in the jump tables. Nothing in the code depends on its address.
  if (out_->holder.hasRelocEntries()) out_->holder.relocateToBase(0);
  if (!out_->error.empty()) return {};
  VM_CHECK(!out_->holder.hasUnresolvedLinks());
  return {reinterpret_cast<const std::byte*>(out_->machine.a.bufferData()), offset()};
}

std::string_view Assembler::error() const { return out_->error; }

void Assembler::Mark(CodeMark mark) {
  mark.code_offset = offset();
  CodeMark& last = marks_.back();
  if (last.code_offset == mark.code_offset) {
    last = mark;
  } else if (last.link != mark.link || last.role != mark.role ||
             last.source_offset != mark.source_offset || last.inlining != mark.inlining) {
    marks_.push_back(mark);
  }
}

void Assembler::SetFrame(FrameLink link, FrameRole role) {
  CodeMark mark = marks_.back();
  mark.link = link;
  mark.role = role;
  Mark(mark);
}

void Assembler::SetPosition(uint32_t source_offset, InliningId inlining) {
  CodeMark mark = marks_.back();
  mark.source_offset = source_offset;
  mark.inlining = inlining;
  Mark(mark);
}

void Assembler::Annotate(std::string heading) {
  heading_ = std::move(heading);
  out_->logger.logf("%s\n", heading_.c_str());
}

std::string_view Assembler::listing() const {
  return {out_->logger.data(), out_->logger.dataSize()};
}

}  // namespace tickvm::js
