// Import and export declarations.
#include <absl/container/flat_hash_map.h>
#include <unicode/utf16.h>

#include <vector>

#include "vm/parser/grammar.h"
#include "vm/parser/naming.h"

namespace tickvm::parser {
namespace {

bool IsWellFormed(Text text) {
  for (uint32_t i = 0; i < text.size(); ++i) {
    if (!U16_IS_SURROGATE(text[i])) continue;
    if (!U16_IS_LEAD(text[i]) || ++i == text.size() || !U16_IS_TRAIL(text[i])) return false;
  }
  return true;
}

}  // namespace

struct Grammar::ModuleState {
  // An export of a name that may be declared further down.
  struct NamedExport {
    const Atom* export_name;
    const Atom* local_name;
    Position position;
  };

  void ClaimExportName(const Atom* name, Position position) {
    if (!export_names.insert(name).second) Fail(position, "Duplicate export of '%s'", name);
  }
  void Export(const NamedExport& entry) {
    ClaimExportName(entry.export_name, entry.position);
    named_exports.push_back(entry);
  }

  ArenaList<const Atom*> requests;
  ArenaList<ModuleImport> imports;
  ArenaList<IndirectExport> indirect_exports;
  ArenaList<uint32_t> star_exports;
  std::vector<NamedExport> named_exports;
  absl::flat_hash_set<const Atom*> export_names;
  absl::flat_hash_map<const Atom*, uint32_t> request_indices;
  absl::flat_hash_map<const Variable*, uint32_t> import_indices;
};

std::span<Statement*> Grammar::ParseModuleBody(ModuleInterface& module) {
  ModuleState state;
  ArenaList<Statement*> body;
  while (token() != Token::kEnd) body.Add(arena_, ParseModuleItem(state));

  ArenaList<LocalExport> local_exports;
  for (const ModuleState::NamedExport& entry : state.named_exports) {
    Variable* variable = scopes_.FindInCurrentScope(entry.local_name);
    if (variable == nullptr) {
      Fail(entry.position, "Export '%s' is not defined in module", entry.local_name);
    }
    if (const auto import = state.import_indices.find(variable);
        import != state.import_indices.end()) {
      const ModuleImport& source = state.imports.span()[import->second];
      state.indirect_exports.Add(
          arena_, {entry.export_name, source.request, source.import_name, entry.position});
    } else {
      // Another module may read it before this one has run.
      variable->is_captured = true;
      variable->needs_hole = variable->is_lexical() && variable->initialized_at > 0;
      local_exports.Add(arena_, {entry.export_name, variable});
    }
  }
  module = {state.requests.span(), state.imports.span(), local_exports.span(),
            state.indirect_exports.span(), state.star_exports.span()};
  return body.span();
}

Statement* Grammar::ParseModuleItem(ModuleState& state) {
  const Position start = position();
  if (token() == Token::kExport) {
    Statement* statement = ParseExport(state);
    return statement != nullptr ? statement : Make<Empty>(start);
  }
  if (token() == Token::kImport) {
    const Token next = lexer_.Peek().token;
    if (next != Token::kLeftParen && next != Token::kDot) {
      ParseImport(state);
      return Make<Empty>(start);
    }
  }
  return ParseStatementListItem();
}

void Grammar::ParseImport(ModuleState& state) {
  lexer_.Advance();
  const uint32_t first = state.imports.size();
  if (token() != Token::kString) {
    const bool has_default = token() == Token::kIdentifier;
    if (has_default) DeclareImport(state, script_.atoms.Intern("default"));
    if (!has_default || Accept(Token::kComma)) ParseImportList(state);
    ExpectContextual(Token::kFrom);
  }
  const uint32_t request = ParseModuleRequest(state);
  for (ModuleImport& entry : state.imports.span().subspan(first)) entry.request = request;
}

void Grammar::ParseImportList(ModuleState& state) {
  if (Accept(Token::kMul)) {
    ExpectContextual(Token::kAs);
    DeclareImport(state, nullptr);
    return;
  }
  Expect(Token::kLeftBrace);
  while (token() != Token::kRightBrace) {
    const Atom* import_name = current().name;
    if (token() != Token::kIdentifier || lexer_.Peek().IsContextual(Token::kAs)) {
      import_name = ParseExportName();
      ExpectContextual(Token::kAs);
    }
    DeclareImport(state, import_name);
    if (!Accept(Token::kComma)) break;
  }
  Expect(Token::kRightBrace);
}

void Grammar::DeclareImport(ModuleState& state, const Atom* import_name) {
  const Position start = position();
  Variable* variable = scopes_.DeclareLexical(ParseBindingName(), VariableMode::kConst, start);
  variable->is_captured = true;
  if (import_name != nullptr) {
    variable->location = Location::kImport;
    variable->initialized_at = ScopeAnalyzer::kNeverCertain;
    variable->is_assigned = true;  // By the module that exports it.
  }
  state.import_indices[variable] = state.imports.size();
  state.imports.Add(arena_, {0, import_name, variable, start});
}

// Returns null if the export has no code.
Statement* Grammar::ParseExport(ModuleState& state) {
  lexer_.Advance();
  const auto export_name = [&state](const Identifier& name) {
    state.Export({name.name, name.name, name.position});
  };
  if (token() == Token::kDefault) return ParseDefaultExport(state);
  if (token() == Token::kMul) {
    ParseStarExport(state);
    return nullptr;
  }
  if (token() == Token::kLeftBrace) {
    ParseExportList(state);
    return nullptr;
  }
  if (token() == Token::kFunction || IsAtAsyncFunction()) {
    FunctionDeclaration* declaration = ParseFunctionDeclaration();
    export_name(*scopes_.Bound(declaration->variable, declaration->position));
    return declaration;
  }
  if (token() != Token::kVar && token() != Token::kConst && token() != Token::kClass &&
      !IsAtLetDeclaration()) {
    FailUnexpected();
  }
  Statement* declaration = ParseStatementListItem();
  for (const Binding& binding : declaration->As<VariableDeclaration>()->bindings) {
    ForEachBoundName(binding.target, export_name);
  }
  return declaration;
}

Statement* Grammar::ParseDefaultExport(ModuleState& state) {
  const Position start = position();
  const Atom* default_name = ParseWord();
  state.ClaimExportName(default_name, start);
  if (token() == Token::kFunction || IsAtAsyncFunction()) {
    FunctionDeclaration* declaration = ParseFunctionDeclaration(/*is_default_export=*/true);
    state.named_exports.push_back({default_name, declaration->variable->name, start});
    return declaration;
  }

  const Atom* local_name = default_name;
  Expression* value = nullptr;
  if (token() == Token::kClass) {
    Class* definition = ParseClass(/*requires_name=*/false);
    if (definition->binding != nullptr) local_name = definition->binding->name;
    value = definition;
  } else {
    value = ParseAssignment();
    ExpectSemicolon();
  }
  NameValue(value, default_name);
  state.named_exports.push_back({default_name, local_name, start});
  return MakeInitialization(scopes_.DeclareLexical(local_name, VariableMode::kLet, start), value);
}

void Grammar::ParseExportList(ModuleState& state) {
  std::vector<ModuleState::NamedExport> entries;
  // The first token that cannot name a local variable.
  std::optional<Position> foreign_name;
  lexer_.Advance();
  while (token() != Token::kRightBrace) {
    const Position start = position();
    if (!foreign_name && token() != Token::kIdentifier) foreign_name = start;
    const Atom* name = ParseExportName();
    entries.push_back({AcceptContextual(Token::kAs) ? ParseExportName() : name, name, start});
    if (!Accept(Token::kComma)) break;
  }
  Expect(Token::kRightBrace);

  if (AcceptContextual(Token::kFrom)) {
    const uint32_t request = ParseModuleRequest(state);
    for (const ModuleState::NamedExport& entry : entries) {
      state.ClaimExportName(entry.export_name, entry.position);
      state.indirect_exports.Add(arena_,
                                 {entry.export_name, request, entry.local_name, entry.position});
    }
    return;
  }
  if (foreign_name) {
    lexer_.Seek(*foreign_name);
    FailUnexpected();
  }
  ExpectSemicolon();
  for (const ModuleState::NamedExport& entry : entries) state.Export(entry);
}

void Grammar::ParseStarExport(ModuleState& state) {
  lexer_.Advance();
  const bool has_name = AcceptContextual(Token::kAs);
  const Position start = position();
  const Atom* name = has_name ? ParseExportName() : nullptr;
  ExpectContextual(Token::kFrom);
  const uint32_t request = ParseModuleRequest(state);
  if (has_name) {
    state.ClaimExportName(name, start);
    state.indirect_exports.Add(arena_, {name, request, nullptr, start});
  } else {
    state.star_exports.Add(arena_, request);
  }
}

const Atom* Grammar::ParseExportName() {
  if (token() != Token::kString) return ParseWord();
  const Range range = current().range;
  const Text name = ParseSimpleLiteral()->As<StringLiteral>()->value;
  if (!IsWellFormed(name)) Fail(range, "Invalid module export name: contains unpaired surrogate");
  return script_.atoms.Intern(name);
}

// The specifier and the semicolon that end a declaration.
uint32_t Grammar::ParseModuleRequest(ModuleState& state) {
  if (token() != Token::kString) FailUnexpected();
  const Atom* specifier = script_.atoms.Intern(ParseSimpleLiteral()->As<StringLiteral>()->value);
  if (Accept(Token::kWith)) ParseImportAttributes();
  ExpectSemicolon();
  const auto [entry, is_new] = state.request_indices.try_emplace(specifier, state.requests.size());
  if (is_new) state.requests.Add(arena_, specifier);
  return entry->second;
}

// The loader decides a module's type, so `{ type: "json" }` is only checked.
void Grammar::ParseImportAttributes() {
  Expect(Token::kLeftBrace);
  if (Accept(Token::kRightBrace)) return;
  const Position start = position();
  const Atom* key = ParseExportName();
  Expect(Token::kColon);
  if (token() != Token::kString) FailUnexpected();
  const Text value = ParseSimpleLiteral()->As<StringLiteral>()->value;
  if (key->text != Text(std::string_view("type")) || value != Text(std::string_view("json"))) {
    Fail(RangeFrom(start), "The only import attribute supported is type: \"json\"");
  }
  Accept(Token::kComma);
  Expect(Token::kRightBrace);
}

}  // namespace tickvm::parser
