// What the functions compiled from one syntax tree have in common.
#pragma once

#include <memory>
#include <string>

#include "vm/code/function.h"
#include "vm/code/script.h"
#include "vm/parser/parser.h"

namespace tickvm::js {

namespace ast = parser;

// Where code comes from. It outlasts every tree.
struct Origin {
  std::shared_ptr<const Script> script;
  // What `import` is relative to: the script's URL, or for eval code that of its caller.
  std::string referrer;
  // The context of the module around the code, if any. Pinned, and alive as long as the VM.
  FixedArray* module_context = nullptr;
  int32_t module_id = 0;
};

struct Unit {
  // For a function in `tree`. One that has no tree of its own is compiled on its first call.
  // `definition` is the class whose constructor it is.
  Result<SharedFunction*> NewFunction(ast::Function& function,
                                      const ast::Class* definition = nullptr);

  Isolate& vm;
  ast::SyntaxTree& tree;
  std::shared_ptr<const Origin> origin;
  // The function whose body is the whole script, if there is one.
  const ast::Function* whole_script_function = nullptr;
};

// A SyntaxError if the script is not well formed.
Result<ast::SyntaxTree> ParseSource(Isolate& vm, const Script& script, ast::ParseOptions options);

ast::Text SourceTextOf(const Script& script);

inline StringView ViewOf(ast::Text text) {
  return {text.latin1().data(), text.size(), text.is_two_byte()};
}

}  // namespace tickvm::js
