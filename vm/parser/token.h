// The tokens of ECMAScript. The AST names its operators by their tokens too.
#pragma once

#include <cstdint>
#include <string_view>

namespace tickvm::parser {

// V(name, spelling, precedence as a binary operator or 0). The order matters: the predicates
// below test ranges, and each compound assignment lies at a fixed distance from its operator.
// clang-format off
#define TICKVM_TOKEN_LIST(V)                                                                      \
  V(End, "", 0) V(Number, "", 0) V(BigInt, "", 0) V(String, "", 0) V(PrivateName, "", 0)          \
  V(Backtick, "`", 0) V(LeftParen, "(", 0) V(RightParen, ")", 0) V(LeftBracket, "[", 0)           \
  V(RightBracket, "]", 0) V(LeftBrace, "{", 0) V(RightBrace, "}", 0) V(Dot, ".", 0)               \
  V(Ellipsis, "...", 0) V(Semicolon, ";", 0) V(Comma, ",", 0) V(Colon, ":", 0)                    \
  V(Question, "?", 0) V(QuestionDot, "?.", 0) V(Arrow, "=>", 0) V(Not, "!", 0) V(BitNot, "~", 0)  \
  V(Increment, "++", 0) V(Decrement, "--", 0)                                                     \
  /* Assignments. */                                                                              \
  V(Assign, "=", 0) V(AssignNullish, "?\?=", 0) V(AssignOr, "||=", 0) V(AssignAnd, "&&=", 0)      \
  V(AssignBitOr, "|=", 0) V(AssignBitXor, "^=", 0) V(AssignBitAnd, "&=", 0)                       \
  V(AssignShl, "<<=", 0) V(AssignSar, ">>=", 0) V(AssignShr, ">>>=", 0) V(AssignAdd, "+=", 0)     \
  V(AssignSub, "-=", 0) V(AssignMul, "*=", 0) V(AssignDiv, "/=", 0) V(AssignMod, "%=", 0)         \
  V(AssignExp, "**=", 0)                                                                          \
  /* Their operators. */                                                                          \
  V(Nullish, "??", 1) V(Or, "||", 2) V(And, "&&", 3) V(BitOr, "|", 4) V(BitXor, "^", 5)           \
  V(BitAnd, "&", 6) V(Shl, "<<", 9) V(Sar, ">>", 9) V(Shr, ">>>", 9) V(Add, "+", 10)              \
  V(Sub, "-", 10) V(Mul, "*", 11) V(Div, "/", 11) V(Mod, "%", 11) V(Exp, "**", 12)                \
  /* Comparisons. */                                                                              \
  V(Equal, "==", 7) V(NotEqual, "!=", 7) V(StrictEqual, "===", 7) V(StrictNotEqual, "!==", 7)     \
  V(Less, "<", 8) V(Greater, ">", 8) V(LessEqual, "<=", 8) V(GreaterEqual, ">=", 8)               \
  /* Reserved words. A reserved word spelled with an escape is kEscapedKeyword. */                \
  V(Instanceof, "instanceof", 8) V(In, "in", 8) V(Break, "break", 0) V(Case, "case", 0)           \
  V(Catch, "catch", 0) V(Class, "class", 0) V(Const, "const", 0) V(Continue, "continue", 0)       \
  V(Debugger, "debugger", 0) V(Default, "default", 0) V(Delete, "delete", 0) V(Do, "do", 0)       \
  V(Else, "else", 0) V(Enum, "enum", 0) V(Export, "export", 0) V(Extends, "extends", 0)           \
  V(False, "false", 0) V(Finally, "finally", 0) V(For, "for", 0) V(Function, "function", 0)       \
  V(If, "if", 0) V(Import, "import", 0) V(New, "new", 0) V(Null, "null", 0)                       \
  V(Return, "return", 0) V(Super, "super", 0) V(Switch, "switch", 0) V(This, "this", 0)           \
  V(Throw, "throw", 0) V(True, "true", 0) V(Try, "try", 0) V(Typeof, "typeof", 0)                 \
  V(Var, "var", 0) V(Void, "void", 0) V(While, "while", 0) V(With, "with", 0)                     \
  V(EscapedKeyword, "", 0)                                                                        \
  /* From here on the lexer gives kIdentifier, and Atom::keyword tells them apart. */             \
  V(Identifier, "", 0) V(Arguments, "arguments", 0) V(As, "as", 0) V(Async, "async", 0)           \
  V(Await, "await", 0) V(Constructor, "constructor", 0) V(Eval, "eval", 0) V(From, "from", 0)     \
  V(Get, "get", 0) V(Meta, "meta", 0) V(Of, "of", 0) V(Proto, "__proto__", 0)                     \
  V(Prototype, "prototype", 0) V(Set, "set", 0) V(Target, "target", 0)                            \
  /* Reserved in strict code. */                                                                  \
  V(Implements, "implements", 0) V(Interface, "interface", 0) V(Let, "let", 0)                    \
  V(Package, "package", 0) V(Private, "private", 0) V(Protected, "protected", 0)                  \
  V(Public, "public", 0) V(Static, "static", 0) V(Yield, "yield", 0)
// clang-format on

enum class Token : uint8_t {
#define TICKVM_TOKEN(name, spelling, precedence) k##name,
  TICKVM_TOKEN_LIST(TICKVM_TOKEN)
#undef TICKVM_TOKEN
};

struct TokenTraits {
  std::string_view spelling;
  int precedence;
};

inline constexpr TokenTraits kTokenTraits[] = {
#define TICKVM_TOKEN(name, spelling, precedence) {spelling, precedence},
    TICKVM_TOKEN_LIST(TICKVM_TOKEN)
#undef TICKVM_TOKEN
};

constexpr std::string_view Spelling(Token token) {
  return kTokenTraits[static_cast<int>(token)].spelling;
}
constexpr int Precedence(Token token) { return kTokenTraits[static_cast<int>(token)].precedence; }

constexpr bool IsAssignment(Token token) {
  return token >= Token::kAssign && token <= Token::kAssignExp;
}
constexpr bool IsLogical(Token token) { return token >= Token::kNullish && token <= Token::kAnd; }
constexpr bool IsComparison(Token token) { return token >= Token::kEqual && token <= Token::kIn; }
// An identifier or a reserved word: anything that may follow a dot.
constexpr bool IsWord(Token token) { return token >= Token::kInstanceof; }
constexpr bool IsReservedInStrictCode(Token keyword) { return keyword >= Token::kImplements; }

// kAdd for kAssignAdd, and so on.
constexpr Token OperatorOf(Token compound_assignment) {
  constexpr int kDistance =
      static_cast<int>(Token::kNullish) - static_cast<int>(Token::kAssignNullish);
  return static_cast<Token>(static_cast<int>(compound_assignment) + kDistance);
}

}  // namespace tickvm::parser
