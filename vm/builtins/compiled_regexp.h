// A pattern with its flags, shared by all the RegExp objects that have them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tickvm/annotations.h"
#include "vm/heap/allocation.h"
#include "vm/objects/string.h"
#include "vm/regexp/pattern.h"

namespace tickvm::js {

// Nothing here collects.
class CompiledRegExp : public Native<CompiledRegExp> {
 public:
  struct NamedGroup {
    PropertyKey name;
    int32_t group;
  };

  // For a literal, which need not be parsed again until it is used.
  static CompiledRegExp* FromCheckedSource(Isolate& vm, String* source, regexp::Flags flags);
  // Throws a SyntaxError for a bad pattern or bad flags.
  static Result<CompiledRegExp*> From(Isolate& vm, String* source, String* flags);

  CompiledRegExp(String* source_atom, regexp::Flags flags);
  ~CompiledRegExp();
  void Trace(Tracer& tracer);

  String* source() const { return source_; }
  bool Has(regexp::Flag flag) const { return flags_.Has(flag); }
  bool EitherUnicode() const { return flags_.EitherUnicode(); }
  String* FlagsText() const;
  CompiledRegExp* WithoutFlag(regexp::Flag flag);

  // These three parse the pattern if that has not been done.
  regexp::Pattern& pattern() { return parsed().pattern; }
  std::span<const NamedGroup> named_groups() { return parsed().named_groups; }
  const FrameName& frame_name() { return parsed().frame_name; }

 private:
  struct Parsed {
    Parsed(Isolate& vm, regexp::Pattern parsed_pattern);

    regexp::Pattern pattern;
    std::vector<NamedGroup> named_groups;
    FrameName frame_name;
    std::vector<CodeHandle> machine_code;
  };

  Parsed& parsed() {
    if (!parsed_) [[unlikely]] {
      VM_CHECK(Parse().ok());
    }
    return *parsed_;
  }
  absl::Status Parse();

  // An atom, so it never moves.
  String* const source_;
  const ptrdiff_t external_bytes_;
  const regexp::Flags flags_;
  std::unique_ptr<Parsed> parsed_;
};

}  // namespace tickvm::js
