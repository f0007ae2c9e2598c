#include "vm/regexp/machine_code.h"

#include <algorithm>
#include <optional>

#include "vm/assembler/code_writing.h"
#include "vm/regexp/code_generator.h"

namespace tickvm::regexp {

std::unique_ptr<MachineCode> MachineCode::New(const Program& program) {
  js::Assembler assembler;
  if (!GenerateCode(program, assembler)) return nullptr;
  const std::span<const std::byte> code = assembler.Finish();
  if (code.empty()) return nullptr;
  std::optional<platform::MappedMemory> mapping =
      platform::MappedMemory::Map(code.size(), platform::Access::kNone);
  if (!mapping) return nullptr;
  const std::span<std::byte> room = mapping->bytes();
  if (!js::WriteCode(room, [&] { std::ranges::copy(code, room.begin()); })) return nullptr;
  return std::make_unique<MachineCode>(*std::move(mapping));
}

}  // namespace tickvm::regexp
