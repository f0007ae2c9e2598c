// The bytecode: three-address instructions over a frame's registers.
//
// An instruction is 32-bit words: the opcode with the feedback that the interpreter gathers for
// the JIT, then one word for each letter of its signature:
//
//   D  register written      R  register read         I  int32          K  constant
//   C  property cache        J  jump                  F  runtime function
//   L  a count, then that many registers read         T  a count, then that many jumps
//   S  a word that notes what has been called or made: the hole, the one SharedFunction or Shape
//      seen so far, or true. The builder adds this operand itself.
//
// Every register is read before D is written, so D may be any of them, and D is left as it was if
// the instruction throws. A backward jump leads to a LoopHeader. The hole may be moved, stored in
// a context, tested by JumpIf(Not)Special or CheckInitialized, listed in NewArray and passed to a
// runtime function; no other instruction may meet it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "vm/caches/access_mode.h"

namespace tickvm::js {

// clang-format off
// Each also has a form with an int32 on the right, such as AddInt.
#define VM_BINARY_OPERATORS(V, X) \
  X(V, Add) X(V, Subtract) X(V, Multiply) X(V, Divide) X(V, Remainder) X(V, BitAnd) X(V, BitOr) \
  X(V, BitXor) X(V, ShiftLeft) X(V, ShiftRight) X(V, ShiftRightUnsigned)
#define VM_BINARY_OPCODES(V, name) V(name, "DRR") V(name##Int, "DRI")

// Each gives JumpIfLess, JumpIfNotLess, JumpIfLessInt and JumpIfNotLessInt, and so on.
#define VM_RELATIONS(V, X) \
  X(V, Less) X(V, LessOrEqual) X(V, Greater) X(V, GreaterOrEqual) X(V, LooseEqual) X(V, StrictEqual)
#define VM_RELATION_OPCODES(V, name) \
  V(JumpIf##name, "RRJ") V(JumpIfNot##name, "RRJ") \
  V(JumpIf##name##Int, "RIJ") V(JumpIfNot##name##Int, "RIJ")

#define VM_OPCODES(V) \
  V(Move, "DR") \
  V(LoadInt, "DI") \
  V(LoadSpecial, "DI")         /* a Special */ \
  V(LoadConstant, "DK") \
  V(LoadThis, "D")             /* the receiver as passed */ \
  V(LoadSloppyThis, "D")       /* the same as an object, or the global object */ \
  V(LoadNewTarget, "D") \
  V(LoadCallee, "D") \
  V(LoadClosureContext, "D") \
  V(LoadArgumentCount, "D") \
  V(LoadArgument, "DR")        /* as passed, by int32 index; the hole for any other index or key */ \
  /* Scopes */ \
  V(NewContext, "DRI")         /* parent, slot count; the slots are holes */ \
  V(LoadSlot, "DRII")          /* context, parents to go up, slot (from 0) */ \
  V(StoreSlot, "RIIR")         /* context, parents to go up, slot, value */ \
  V(CheckInitialized, "RK")    /* a ReferenceError that names K if the value is the hole */ \
  V(NewClosure, "DKR")         /* SharedFunction, context */ \
  V(LoadGlobal, "DC")          /* modes kLoad, kLoadOrUndefined */ \
  V(StoreGlobal, "RC")         /* modes kSloppyStore, kStrictStore */ \
  /* Properties */ \
  V(GetNamed, "DRC") \
  V(GetSuper, "DRRC")          /* object, the receiver for a getter */ \
  V(SetNamed, "RRC")           /* object, value; modes kSloppyStore, kStrictStore, kDefine */ \
  V(GetPrivate, "DRRC")        /* object, private symbol; the cache takes the first as its key */ \
  V(SetPrivate, "RRRC")        /* object, value, private symbol; modes kStrictStore, kDefine */ \
  V(GetKeyed, "DRR") \
  V(GetIfPresent, "DRR")       /* object, index; the hole if it has no such property */ \
  V(SetKeyed, "RRRI")          /* object, key, value, AccessMode as for SetNamed */ \
  V(NewObject, "DKL")          /* a shape from LiteralShape(), and a value for each property */ \
  V(NewArray, "DL") \
  V(NewEmptyObject, "D")       /* the builder picks these two for an empty list */ \
  V(NewEmptyArray, "D") \
  V(LoadPrototype, "DR")       /* of an ordinary object */ \
  V(ToKey, "DRR")              /* key, base; makes an object key primitive, if base is not nullish */ \
  V(InstanceOf, "DRRC")        /* the cache has key Symbol.hasInstance and mode kInstanceOf */ \
  V(IteratorStep, "DRR")       /* iterator, its `next`; the hole when done */ \
  /* Arithmetic */ \
  VM_BINARY_OPERATORS(V, VM_BINARY_OPCODES) \
  V(Increment, "DR") \
  V(Decrement, "DR") \
  V(Negate, "DR") \
  V(BitNot, "DR") \
  V(ToNumber, "DR") \
  V(ToNumeric, "DR") \
  /* Control */ \
  V(LoopHeader, "") \
  V(Jump, "J") \
  V(JumpIfTrue, "RJ")          /* after ToBoolean */ \
  V(JumpIfFalse, "RJ") \
  V(JumpIfSpecial, "RIJ") \
  V(JumpIfNotSpecial, "RIJ") \
  V(JumpIfNullish, "RJ") \
  V(JumpIfNotNullish, "RJ") \
  V(JumpIfType, "RIJ")         /* a TypeTest */ \
  V(JumpIfNotType, "RIJ") \
  VM_RELATIONS(V, VM_RELATION_OPCODES) \
  V(Switch, "RIT")             /* takes jump (R - I) if R is such a number, else goes on */ \
  /* Calls */ \
  V(Call, "DRRSL")             /* callee, receiver, arguments */ \
  V(CallPlain, "DRSL")         /* with an undefined receiver */ \
  V(CallForwarding, "DRRS")    /* callee, receiver; passes on this frame's own arguments */ \
  V(NewThis, "DRRS")           /* callee, new.target: checks the callee and makes its receiver */ \
  V(Construct, "DRRRSL")       /* callee, NewThis's result, new.target, arguments */ \
  V(CallRuntime, "DFL") \
  V(Return, "R") \
  V(Throw, "R") \
  V(Catch, "D")                /* begins each handler */ \
  /* Generators. R holds a FixedArray of SharedFunction::register_count values. */ \
  V(SaveRegisters, "R") \
  V(RestoreRegisters, "R")     /* all but R itself */

enum class Opcode : uint8_t {
#define VM_OPCODE(name, signature) k##name,
  VM_OPCODES(VM_OPCODE)
#undef VM_OPCODE
};

struct OpcodeInfo {
  std::string_view name;
  std::string_view signature;
};
inline constexpr std::array kOpcodes{
#define VM_OPCODE(name, signature) OpcodeInfo{#name, signature},
  VM_OPCODES(VM_OPCODE)
#undef VM_OPCODE
};
// clang-format on

constexpr const OpcodeInfo& InfoOf(Opcode opcode) { return kOpcodes[static_cast<size_t>(opcode)]; }

// `typeof x === "..."`, and kReceiver for any object.
enum class TypeTest : int32_t {
  kNumber,
  kString,
  kBoolean,
  kSymbol,
  kBigInt,
  kFunction,
  kObjectOrNull,
  kReceiver,
};

// Parameters arrive in the first registers; the others begin as undefined.
enum class Register : uint32_t {};

}  // namespace tickvm::js
