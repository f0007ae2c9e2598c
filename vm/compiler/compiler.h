// Turns source text into functions that can run. Bad source gives a SyntaxError.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "vm/base/result.h"
#include "vm/code/function.h"
#include "vm/code/script.h"

namespace tickvm::js {

// Gives the completion value.
Result<Value> RunScript(Isolate& vm, std::shared_ptr<const Script> script);

// A function whose body is the whole script, as for a CommonJS file. The names are ASCII.
Result<JSFunction*> CompileFunctionBody(Isolate& vm, std::shared_ptr<const Script> script,
                                        std::span<const std::string_view> parameter_names);

// The global `eval`. Install it as Intrinsic::kEval.
Result<Value> GlobalEval(Isolate& vm, Arguments args);

// The Function constructor for kNormal; its siblings for kGenerator, kAsync and kAsyncGenerator.
Result<Value> CreateDynamicFunction(Isolate& vm, Arguments args, ClosureKind kind);

struct SyntaxErrorSite {
  std::string url;
  SourceLocation location;
  // In UTF-8, without its terminator.
  std::string line_text;
  // Of the offending text, in code units.
  uint32_t length;
};

// Where the source is wrong, if `error` came from compiling it or from linking a module.
std::optional<SyntaxErrorSite> SiteOfSyntaxError(Isolate& vm, Value error);
Thrown ThrowSyntaxErrorAt(Isolate& vm, const Script& script, SourceRange range,
                          std::string_view message);

}  // namespace tickvm::js
