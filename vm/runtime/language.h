// The runtime functions that bytecode calls for the parts of the language that have no instruction.
// Each comment lists the arguments, then names the result if there is one. A `name` is the word of
// a PropertyKey; a `key` is any value. One that builds on its first argument gives it back.
#pragma once

#include <cstdint>

#include "vm/code/function.h"

namespace tickvm::js::runtime {

using Function = Result<Value>(Isolate& vm, Arguments args);

// language_operators.cc
Function Power;            // base, exponent
Function TypeName;         // value -> what `typeof` gives
Function HasKey;           // key, object -> what `in` gives
Function DeleteSloppily;   // object, key -> whether it is gone
Function DeleteStrictly;   // object, key -> true
Function ConvertToObject;  // value -> object
Function CreateError;      // ErrorType, message -> error

// declarations.cc
enum class GlobalKind : int32_t { kLet, kConst, kFunction, kVar, kBlockFunctionAlias };
Function DeclareGlobals;           // pairs of a name and a GlobalKind, whether they may be deleted
Function InitializeGlobalLexical;  // name, value
Function AssignGlobalAlias;        // name, value
Function CreateEvalVariables;      // -> the object that holds the vars of sloppy evals
Function DeclareEvalVariable;      // that object, name
Function HasWithBinding;           // name, object -> whether `with` binds it
Function GetDynamicVariable;       // holder, name, whether strict -> value
Function SetDynamicVariable;       // holder, name, value, whether strict
Function DeleteVariable;           // holder or undefined, name, whether else global -> whether gone

// definitions.cc
Function CopyConstantArray;     // FixedArray -> array
Function FinishTemplateObject;  // cooked strings, raw strings
Function SetLiteralPrototype;   // object, value
Function NameFunction;          // function, key, prefix
Function DefineMethod;          // object, key, function, whether enumerable
Function DefineGetter;          // the same
Function DefineSetter;          // the same
Function CreatePrivateName;     // description -> private symbol
Function CreateClassPrototype;  // parent or the hole -> prototype
Function LinkClass;             // constructor, prototype, parent or the hole
Function NewClassCallError;     // constructor -> error
Function GetInherited;          // prototype, key, receiver -> value
Function SetInherited;          // prototype, key, value, receiver, whether strict

// iteration.cc
Function IsWrittenInScript;      // value -> whether it is a function that is no built-in
Function NewBadResultError;      // what an iterator gave -> error
Function CreateIteratorAtIndex;  // object, index -> array iterator

// spread.cc
Function NewNotIterableError;      // value -> error
Function AppendValues;             // new array, values or holes...
Function AppendIterable;           // new array, iterable
Function IterableAsArray;          // iterable -> a plain array, to be read before any script runs
Function DrainIntoArray;           // the operands of IteratorStep, the hole if exhausted -> array
Function CallWithSpread;           // callee, receiver, arguments..., plain array -> result
Function ConstructWithSpread;      // callee, new.target, arguments..., plain array -> object
Function SpreadProperties;         // new object, source
Function CopyRemainingProperties;  // source, keys to leave out... -> object

// arguments.cc. These read the arguments of the calling frame.
Function CreateRestParameter;    // how many to skip -> array
Function CreateStrictArguments;  // -> object
Function CreateSloppyArguments;  // -> object
Function CreateMappedArguments;  // context, each parameter's index in it or the hole -> object

// for_in.cc
Function StartForIn;  // value that is not nullish -> JSForInIterator

}  // namespace tickvm::js::runtime
