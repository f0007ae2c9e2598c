#include "vm/compiler/unit.h"

#include <optional>
#include <utility>

#include "vm/code/function_source.h"
#include "vm/compiler/compiler.h"
#include "vm/compiler/function_compiler.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {

ast::Text SourceTextOf(const Script& script) {
  const StringView text = script.text();
  if (text.two_byte) return ast::Text(std::u16string_view(text.utf16().data(), text.length));
  return ast::Text(std::string_view(static_cast<const char*>(text.data), text.length));
}

namespace {

template <typename... Request>
Result<ast::SyntaxTree> ParseOrThrow(Isolate& vm, const Script& script, const Request&... request) {
  const VmStateScope state(vm.execution_state, VmState::kParser);
  ast::SyntaxTree tree = ast::Parse(SourceTextOf(script), request...);
  const std::optional<ast::ParseError>& error = tree.error();
  if (!error) return tree;
  if (error->kind == ast::ParseError::Kind::kStackOverflow) return ThrowStackOverflow(vm);
  return ThrowSyntaxErrorAt(vm, script, {error->start, error->end}, error->message);
}

ClosureKind ClosureKindOf(const ast::FunctionSummary& info) {
  if (info.is_generator) {
    return info.is_async ? ClosureKind::kAsyncGenerator : ClosureKind::kGenerator;
  }
  if (info.is_async) return ClosureKind::kAsync;
  switch (info.kind) {
    case ast::FunctionForm::kNormal:
      return ClosureKind::kNormal;
    case ast::FunctionForm::kArrow:
      return ClosureKind::kArrow;
    case ast::FunctionForm::kBaseConstructor:
      return ClosureKind::kBaseConstructor;
    case ast::FunctionForm::kDerivedConstructor:
      return ClosureKind::kDerivedConstructor;
    default:
      return ClosureKind::kMethod;
  }
}

String* NamePropertyOf(Isolate& vm, const ast::FunctionSummary& info) {
  if (info.name == nullptr) return vm.empty_string;
  const bool is_accessor =
      info.kind == ast::FunctionForm::kGetter || info.kind == ast::FunctionForm::kSetter;
  return is_accessor ? String::FromUtf16(vm, info.Name()) : Intern(vm, ViewOf(info.name->text));
}

class ParsedFunction final : public FunctionSource {
 public:
  ParsedFunction(Unit& unit, const ast::Function& function, SourceRange range)
      : origin_(unit.origin), range_(range), position_(function.info->parameters_start) {
    if (function.has_tree()) {
      name_ = function.info->ProfileName();
      lazy_.outer_scope = unit.tree.Describe(function.scope->outer);
    } else {
      lazy_ = unit.tree.Defer(&function);
    }
  }

  Result<void> Compile(Isolate& vm, SharedFunction* info) override {
    ast::SyntaxTree tree = TRY(ParseOrThrow(vm, *origin_->script, lazy_, vm.real_stack_limit));
    Unit unit{vm, tree, origin_};
    return FunctionCompiler::Compile(unit, *tree.root(), info);
  }
  SourceRange range() const override { return range_; }
  std::shared_ptr<const Script> script() const override { return origin_->script; }
  std::string_view inferred_name() const override {
    if (!name_) name_ = lazy_.info->ProfileName();
    return *name_;
  }
  uint32_t position() const override { return position_; }
  const ast::ScopeInfo* outer_scope() const override { return lazy_.outer_scope.get(); }

 private:
  std::shared_ptr<const Origin> origin_;
  ast::LazyFunction lazy_;
  SourceRange range_;
  uint32_t position_;
  mutable std::optional<std::string> name_;
};

}  // namespace

Result<SharedFunction*> Unit::NewFunction(ast::Function& function, const ast::Class* definition) {
  const ast::FunctionSummary& parsed = *function.info;
  const SourceRange range = definition != nullptr ? SourceRange{definition->start, definition->end}
                                                  : SourceRange{parsed.start, parsed.end};
  SharedFunction* const info =
      SharedFunction::New(vm, ClosureKindOf(parsed), parsed.is_strict, NamePropertyOf(vm, parsed),
                          parsed.length, std::make_unique<ParsedFunction>(*this, function, range));
  if (function.has_tree()) TRY(FunctionCompiler::Compile(*this, function, info));
  return info;
}

Result<ast::SyntaxTree> ParseSource(Isolate& vm, const Script& script, ast::ParseOptions options) {
  options.stack_limit = vm.real_stack_limit;
  return ParseOrThrow(vm, script, options);
}

}  // namespace tickvm::js
