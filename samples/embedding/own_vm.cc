// The profiler without the JavaScript engine: a compiler for a little language describes its
// frames, reports its code, and gets a true profile. docs/own-vm.md explains each step.
//
// A line of the language is "def NAME" or "COUNT WORD". A word is `mix`, which stirs the program's
// one register; `checksum`, which is C++; or a function defined earlier.

#include <asmjit/x86.h>
#include <sys/mman.h>
#include <tickvm/call_tree.h>
#include <tickvm/cpu_profiler.h>
#include <tickvm/profiled_vm.h>

#include <cstdio>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

namespace x86 = asmjit::x86;
using tickvm::Address;
using tickvm::FrameRule;

constexpr char kProgram[] = R"(def light
  100000 mix
def heavy
  300000 mix
def verify
  1 checksum
def round
  1 light
  1 heavy
  1 verify
def program
  500 round
)";

[[gnu::noinline]] uint64_t Checksum(uint64_t value) {
  for (int i = 0; i < 300'000; ++i) value = (value ^ value >> 7) * 31 + i;
  return value;
}

// Every state that a frame can be in. Each byte of code is given one.
enum Rule : uint8_t { kNotCode, kNoFrame, kFpPushed, kFrame, kEntry, kFunction, kRuleCount = 8 };
constexpr auto kByPc = FrameRule::Identity::kPc;
constexpr FrameRule kRules[kRuleCount] = {
    {},
    // Glue, which a profile does not show.
    {.link = FrameRule::Link::kStackPointer},
    {.link = FrameRule::Link::kPushedFp, .return_offset = 8},
    {.link = FrameRule::Link::kFramePointer},
    {.link = FrameRule::Link::kFramePointer, .is_entry = true, .saved_exit_slot = -8},
    // The first three again, for functions.
    {.link = FrameRule::Link::kStackPointer, .identity = kByPc},
    {.link = FrameRule::Link::kPushedFp, .identity = kByPc, .return_offset = 8},
    {.link = FrameRule::Link::kFramePointer, .identity = kByPc},
};

struct Lines : tickvm::PositionTable {
  std::vector<tickvm::LineEntry> Decode() const override { return entries; }
  std::vector<tickvm::LineEntry> entries;
};

class LittleVm {
 public:
  explicit LittleVm(const std::string& source) {
    code_.init(asmjit::Environment::host(), start());
    code_.attach(&as_);
    EmitExit();
    Compile(std::make_shared<tickvm::ScriptInfo>(tickvm::ScriptInfo{1, "little", source}));
    EmitEntry(words_.at("program"));
    code_.copyFlattenedData(memory_, kCodeSize);
    mprotect(memory_, kCodeSize, PROT_READ | PROT_EXEC);
  }
  ~LittleVm() { munmap(memory_, kCodeSize); }

  uint64_t Run() {
    const tickvm::VmEntryScope scope(profiled_);
    return reinterpret_cast<uint64_t (*)()>(entry_)();
  }

 private:
  static constexpr size_t kCodeSize = 1 << 16;

  Address start() const { return reinterpret_cast<Address>(memory_); }
  Address here() const { return start() + as_.offset(); }

  // The rule for the instructions from here on.
  void Set(int rule) { std::fill(rule_of_byte_.begin() + as_.offset(), rule_of_byte_.end(), rule); }

  // `first` is kNoFrame or kFunction.
  void EmitPrologue(Rule first) {
    Set(first);
    as_.push(x86::rbp);
    Set(first + 1);
    as_.mov(x86::rbp, x86::rsp);
    Set(first + 2);
  }

  void EmitEpilogue(Rule first) {
    as_.leave();
    Set(first);
    as_.ret();
    Set(kNotCode);
  }

  // C++ calls in through an entry frame, which keeps the exit frame that was on top before.
  void EmitEntry(const asmjit::Label& function) {
    entry_ = here();
    EmitPrologue(kNoFrame);
    as_.mov(x86::rcx, &execution_.top_exit_frame);
    as_.push(x86::qword_ptr(x86::rcx));
    as_.push(x86::rcx);
    Set(kEntry);
    as_.mov(x86::eax, 1);
    as_.call(function);
    as_.pop(x86::rcx);
    as_.mov(x86::rdx, x86::qword_ptr(x86::rbp, -8));
    as_.mov(x86::qword_ptr(x86::rcx), x86::rdx);
    EmitEpilogue(kNoFrame);
  }

  // Generated code calls C++ through an exit frame, whose first slot names the callee.
  void EmitExit() {
    as_.bind(words_["checksum"] = as_.newLabel());
    EmitPrologue(kNoFrame);
    as_.mov(x86::rcx, checksum_name_.address());
    as_.push(x86::rcx);
    as_.push(x86::rcx);  // Keeps the stack aligned.
    as_.mov(x86::rcx, &execution_.top_exit_frame);
    as_.mov(x86::qword_ptr(x86::rcx), x86::rbp);
    as_.mov(x86::rdi, this);
    as_.mov(x86::rsi, x86::rax);
    as_.mov(x86::rax, reinterpret_cast<Address>(&CallChecksum));
    as_.call(x86::rax);
    EmitEpilogue(kNoFrame);
  }

  static uint64_t CallChecksum(LittleVm* vm, uint64_t value) {
    const tickvm::HostCallScope scope(vm->profiled_);
    return Checksum(value);
  }

  void EmitLoop(int count, const std::string& word) {
    const asmjit::Label again = as_.newLabel();
    as_.mov(x86::dword_ptr(x86::rsp), count);
    as_.bind(again);
    if (word == "mix") {
      for (int i = 0; i < 3; ++i) as_.imul(x86::rax, x86::rax, 31);
    } else {
      as_.call(words_.at(word));
    }
    as_.dec(x86::dword_ptr(x86::rsp));
    as_.jnz(again);
  }

  void Compile(const std::shared_ptr<const tickvm::ScriptInfo>& script) {
    std::istringstream text(script->source);
    std::string first;
    std::string word;
    text >> first >> word;
    for (int line = 1; text;) {
      const Address begin = here();
      auto function =
          std::make_shared<tickvm::FunctionInfo>(tickvm::FunctionInfo{word, script, line, 1});
      auto lines = std::make_shared<Lines>();
      as_.bind(words_[word] = as_.newLabel());
      EmitPrologue(kFunction);
      as_.sub(x86::rsp, 16);
      while (++line, text >> first >> word && first != "def") {
        lines->entries.push_back({static_cast<uint32_t>(here() - begin), line, 1});
        EmitLoop(std::stoi(first), word);
      }
      EmitEpilogue(kFunction);
      profiled_.CodeCreated({begin, here()}, {tickvm::CodeKind::kBaseline, function, lines});
    }
  }

  void* const memory_ =
      mmap(nullptr, kCodeSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::vector<uint8_t> rule_of_byte_ = std::vector<uint8_t>(kCodeSize);
  tickvm::ExecutionState execution_;
  tickvm::ProfiledVm profiled_{
      execution_,
      {.regions = {{start(), kCodeSize, rule_of_byte_.data(), kRules, kRuleCount}},
       .exit_identity_slot = -8}};
  const tickvm::FrameName checksum_name_{"checksum", tickvm::CodeKind::kHostFunction};
  asmjit::CodeHolder code_;
  x86::Assembler as_;
  std::map<std::string, asmjit::Label> words_;
  Address entry_ = 0;
};

void Print(const tickvm::Profile& profile, const tickvm::CallTree& tree,
           const tickvm::CallTree::Node& caller, int depth) {
  for (const tickvm::CallTree::NodeId id : caller.children) {
    const double share = 100.0 * tree[id].total_ticks / tree.root().total_ticks;
    if (share < 3) continue;
    std::printf("%*s%s %.0f%%\n", 2 * depth, "", profile[*tree[id].function].name.c_str(), share);
    Print(profile, tree, tree[id], depth + 1);
  }
}

int main() {
  LittleVm vm(kProgram);
  tickvm::CpuProfiler profiler;
  const tickvm::ProfileId id = profiler.Start({.outer_frames = false}).value();
  vm.Run();
  const std::shared_ptr<const tickvm::Profile> profile = profiler.Stop(id).value();
  const tickvm::CallTree tree = tickvm::CallTree::TopDown(*profile);
  Print(*profile, tree, tree.root(), 0);
}
