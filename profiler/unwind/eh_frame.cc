#include "profiler/unwind/eh_frame.h"

#include <string>
#include <vector>

#include "profiler/unwind/dwarf_cursor.h"

namespace tickvm {
namespace {

// The address of the last FDE (the entry of one function) that starts at or before `pc`.
std::optional<Word> SearchEhFrameIndex(const ImageReader& image, Word pc) {
  struct Entry {
    int32_t function;  // Both count from the index.
    int32_t fde;
  };
  const Word index = image.layout().unwind_index.start;
  DwarfCursor cursor(image, index);
  const uint8_t version = cursor.Byte();
  const uint8_t section_encoding = cursor.Byte();
  const uint8_t count_encoding = cursor.Byte();
  const uint8_t entry_encoding = cursor.Byte();
  cursor.Number(section_encoding);
  Word count = cursor.Number(count_encoding);
  if (!cursor.ok() || version != 1) return std::nullopt;
  if (entry_encoding != (DwarfCursor::kFromIndex | DwarfCursor::kS32)) return std::nullopt;

  std::optional<Word> found;
  for (Word first = cursor.address(); count > 0;) {
    const Word middle = first + count / 2 * sizeof(Entry);
    const std::optional<Entry> entry = image.At<Entry>(middle);
    if (!entry) return std::nullopt;
    if (index + entry->function <= pc) {
      found = index + entry->fde;
      first = middle + sizeof(Entry);
      --count;
    }
    count /= 2;
  }
  return found;
}

// Reads the length that begins a CIE or an FDE, and returns the address of its end.
Word ReadCfiEntryEnd(DwarfCursor& cursor) {
  const uint32_t length = cursor.Fixed<uint32_t>();
  if (length == UINT32_MAX) cursor.Fail();  // The 64-bit form, for an entry of over 4 GB.
  return cursor.address() + length;
}

// What the entries of many functions have in common.
struct Cie {
  uint64_t code_unit = 0;
  int64_t data_unit = 0;
  uint64_t return_register = 0;
  uint8_t pointer_encoding = DwarfCursor::kNative;
  bool has_extra_data = false;
  bool is_signal_frame = false;
  Word instructions = 0;
  Word end = 0;
};

std::optional<Cie> ReadCie(const ImageReader& image, Word address) {
  constexpr size_t kLongestAugmentation = 16;
  DwarfCursor cursor(image, address);
  Cie cie;
  cie.end = ReadCfiEntryEnd(cursor);
  if (cursor.Fixed<uint32_t>() != 0) return std::nullopt;
  const uint8_t version = cursor.Byte();
  std::string augmentation;
  while (const uint8_t letter = cursor.Byte()) {
    augmentation.push_back(static_cast<char>(letter));
    if (augmentation.size() > kLongestAugmentation) return std::nullopt;
  }
  cie.code_unit = cursor.Unsigned();
  cie.data_unit = cursor.Signed();
  cie.return_register = version == 1 ? cursor.Byte() : cursor.Unsigned();
  cie.has_extra_data = augmentation.starts_with('z');
  if (!cie.has_extra_data && !augmentation.empty()) return std::nullopt;

  const Word extra_size = cie.has_extra_data ? cursor.Unsigned() : 0;
  cie.instructions = cursor.address() + extra_size;
  for (const char letter : augmentation) {
    if (letter == 'R') cie.pointer_encoding = cursor.Byte();
    if (letter == 'L') cursor.Byte();                 // How exception tables are pointed to.
    if (letter == 'P') cursor.Number(cursor.Byte());  // The personality routine.
    if (letter == 'S') cie.is_signal_frame = true;
  }
  return cursor.ok() ? std::optional(cie) : std::nullopt;
}

// Runs an entry's instructions up to one address, following only the CFA, fp and return address.
class CfiInterpreter {
 public:
  CfiInterpreter(const Cie& cie, DwarfRegisters registers, Word function_start, Word pc)
      : cie_(cie), registers_(registers), location_(function_start), pc_(pc) {}

  bool Run(DwarfCursor cursor, Word end) {
    while (cursor.ok() && cursor.address() < end && location_ <= pc_) Step(cursor);
    return cursor.ok();
  }

  // Call this between the CIE's instructions and the FDE's.
  void KeepAsInitialRow() { initial_row_ = row_; }

  UnwindRule Rule() const {
    using Kind = UnwindRule::Kind;
    if (row_.return_address.how == How::kUndefined) return {.kind = Kind::kOutermost};
    if (row_.return_address.how == How::kOther || row_.cfa == Cfa::kOther) return {};
    const bool from_fp = row_.cfa_register == registers_.fp;
    if (!from_fp && row_.cfa_register != registers_.sp) return {};
    const auto slot = [](Saved saved) {
      return saved.how == How::kInSlot ? std::optional(saved.offset) : std::nullopt;
    };
    if (row_.cfa == Cfa::kLoaded && !from_fp) return {};
    const Kind kind = row_.cfa == Cfa::kLoaded ? Kind::kRealigned
                      : from_fp                ? Kind::kFromFp
                                               : Kind::kFromSp;
    return UnwindRule::Of(kind, row_.cfa_offset, slot(row_.return_address), {slot(row_.fp)});
  }

 private:
  // DWARF's DW_CFA_* codes. The first three hold an operand in their low six bits.
  enum Code : uint8_t {
    kAdvance = 0x40,
    kOffset = 0x80,
    kRestore = 0xc0,
    kNop = 0x00,
    kSetLocation = 0x01,
    kAdvance1 = 0x02,
    kAdvance2 = 0x03,
    kAdvance4 = 0x04,
    kOffsetExtended = 0x05,
    kRestoreExtended = 0x06,
    kUndefined = 0x07,
    kSameValue = 0x08,
    kInRegister = 0x09,
    kRememberState = 0x0a,
    kRestoreState = 0x0b,
    kDefineCfa = 0x0c,
    kDefineCfaRegister = 0x0d,
    kDefineCfaOffset = 0x0e,
    kDefineCfaExpression = 0x0f,
    kExpression = 0x10,
    kOffsetSigned = 0x11,
    kDefineCfaSigned = 0x12,
    kDefineCfaOffsetSigned = 0x13,
    kValueOffset = 0x14,
    kValueOffsetSigned = 0x15,
    kValueExpression = 0x16,
    kToggleReturnSigning = 0x2d,
    kArgumentsSize = 0x2e,
  };

  enum class How : uint8_t { kUnchanged, kUndefined, kInSlot, kOther };
  struct Saved {
    How how = How::kUnchanged;
    int64_t offset = 0;  // From the CFA.
  };

  // The CFA is the register plus the offset, the word at that sum, or beyond this reader.
  enum class Cfa : uint8_t { kSum, kLoaded, kOther };
  struct Row {
    Cfa cfa = Cfa::kOther;
    uint64_t cfa_register = 0;
    int64_t cfa_offset = 0;
    Saved return_address;
    Saved fp;
  };

  void Step(DwarfCursor& cursor) {
    const uint8_t byte = cursor.Byte();
    const uint8_t operand = byte & 0x3f;
    switch (const uint8_t code = byte >= kAdvance ? byte - operand : byte) {
      case kNop:
      case kToggleReturnSigning:  // A signature is always stripped.
        return;
      case kArgumentsSize:
        cursor.Unsigned();
        return;
      case kAdvance:
        return Advance(operand);
      case kAdvance1:
        return Advance(cursor.Byte());
      case kAdvance2:
        return Advance(cursor.Fixed<uint16_t>());
      case kAdvance4:
        return Advance(cursor.Fixed<uint32_t>());
      case kSetLocation:
        location_ = cursor.Pointer(cie_.pointer_encoding);
        return;
      case kOffset:
        return Save(operand, {How::kInSlot, Scaled(cursor.Unsigned())});
      case kRestore:
        return Restore(operand);
      case kRememberState:
        return remembered_.push_back(row_);
      case kRestoreState:
        if (remembered_.empty()) return cursor.Fail();
        row_ = remembered_.back();
        return remembered_.pop_back();
      case kDefineCfaOffset:
        row_.cfa_offset = static_cast<int64_t>(cursor.Unsigned());
        return;
      case kDefineCfaOffsetSigned:
        row_.cfa_offset = Scaled(cursor.Signed());
        return;
      case kDefineCfaExpression:
        return DefineCfaByExpression(cursor);
      default:
        return StepOnRegister(code, cursor.Unsigned(), cursor);
    }
  }

  // The instructions whose first operand is a register's number.
  void StepOnRegister(uint8_t code, uint64_t number, DwarfCursor& cursor) {
    switch (code) {
      case kDefineCfa:
        return DefineCfa(number, static_cast<int64_t>(cursor.Unsigned()));
      case kDefineCfaSigned:
        return DefineCfa(number, Scaled(cursor.Signed()));
      case kDefineCfaRegister:
        return DefineCfa(number, row_.cfa_offset);
      case kOffsetExtended:
        return Save(number, {How::kInSlot, Scaled(cursor.Unsigned())});
      case kOffsetSigned:
        return Save(number, {How::kInSlot, Scaled(cursor.Signed())});
      case kRestoreExtended:
        return Restore(number);
      case kUndefined:
        return Save(number, {How::kUndefined});
      case kSameValue:
        return Save(number, {How::kUnchanged});
      case kInRegister:
      case kValueOffset:
      case kValueOffsetSigned:
        cursor.Unsigned();
        return Save(number, {How::kOther});
      case kExpression:
      case kValueExpression:
        cursor.MoveTo(ReadExpressionEnd(cursor));
        return Save(number, {How::kOther});
      default:
        return cursor.Fail();
    }
  }

  static Word ReadExpressionEnd(DwarfCursor& cursor) {
    const uint64_t size = cursor.Unsigned();
    if (size > UINT16_MAX) cursor.Fail();
    return cursor.address() + size;
  }

  // Knows only "the word at a register plus an offset", which a realigned frame has.
  void DefineCfaByExpression(DwarfCursor& cursor) {
    constexpr uint8_t kRegister0PlusOffset = 0x70;
    constexpr uint8_t kRegisterCount = 32;
    constexpr uint8_t kLoad = 0x06;
    const Word end = ReadExpressionEnd(cursor);
    const uint8_t number = cursor.Byte() - kRegister0PlusOffset;
    row_.cfa = Cfa::kOther;
    if (number < kRegisterCount) {
      row_.cfa_register = number;
      row_.cfa_offset = cursor.Signed();
      if (cursor.address() + 1 == end && cursor.Byte() == kLoad) row_.cfa = Cfa::kLoaded;
    }
    cursor.MoveTo(end);
  }

  void DefineCfa(uint64_t number, int64_t offset) {
    row_.cfa = Cfa::kSum;
    row_.cfa_register = number;
    row_.cfa_offset = offset;
  }

  void Save(uint64_t number, Saved saved) {
    if (number == cie_.return_register) row_.return_address = saved;
    if (number == registers_.fp) row_.fp = saved;
  }

  void Restore(uint64_t number) {
    Save(number, number == registers_.fp ? initial_row_.fp : initial_row_.return_address);
  }

  void Advance(uint64_t units) { location_ += units * cie_.code_unit; }
  int64_t Scaled(uint64_t units) const { return static_cast<int64_t>(units * cie_.data_unit); }

  const Cie& cie_;
  const DwarfRegisters registers_;
  Word location_;
  const Word pc_;
  Row row_;
  Row initial_row_;
  std::vector<Row> remembered_;
};

}  // namespace

std::optional<CallFrameRow> FindCallFrameRow(const ImageReader& image, Word pc,
                                             DwarfRegisters registers) {
  const std::optional<Word> fde = SearchEhFrameIndex(image, pc);
  if (!fde) return std::nullopt;
  DwarfCursor cursor(image, *fde);
  const Word end = ReadCfiEntryEnd(cursor);
  const Word cie_link = cursor.address();
  const std::optional<Cie> cie = ReadCie(image, cie_link - cursor.Fixed<uint32_t>());
  if (!cie) return std::nullopt;
  const Word start = cursor.Pointer(cie->pointer_encoding);
  const Word size = cursor.Number(cie->pointer_encoding);
  const Word extra_size = cie->has_extra_data ? cursor.Unsigned() : 0;
  cursor.MoveTo(cursor.address() + extra_size);
  if (!cursor.ok() || pc - start >= size) return std::nullopt;
  if (cie->is_signal_frame) return CallFrameRow{{.kind = UnwindRule::Kind::kSignalFrame}, start};

  CfiInterpreter interpreter(*cie, registers, start, pc);
  if (!interpreter.Run({image, cie->instructions}, cie->end)) return std::nullopt;
  interpreter.KeepAsInitialRow();
  if (!interpreter.Run(cursor, end)) return std::nullopt;
  return CallFrameRow{interpreter.Rule(), start};
}

}  // namespace tickvm
