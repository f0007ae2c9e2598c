#include "vm/regexp/machine_code.h"

#include <sys/mman.h>

#include <cstring>

namespace tickvm::regexp {

std::unique_ptr<MachineCode> MachineCode::New(const Program& program) {
  const std::vector<uint8_t> bytes = GenerateCode(program);
  if (bytes.empty()) return nullptr;
  void* const memory = mmap(nullptr, bytes.size(), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  auto code =
      std::make_unique<MachineCode>(std::span(static_cast<std::byte*>(memory), bytes.size()));
  std::memcpy(memory, bytes.data(), bytes.size());
  if (mprotect(memory, bytes.size(), PROT_READ | PROT_EXEC) != 0) return nullptr;
  return code;
}

MachineCode::~MachineCode() { munmap(mapping_.data(), mapping_.size()); }

}  // namespace tickvm::regexp
