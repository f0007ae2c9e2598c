// What RegExp.prototype's five symbol methods do once their subject is a string.
#pragma once

#include "vm/builtins/regexp_object.h"

namespace tickvm::js {

Result<Value> RegExpMatch(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject, Handle<>);
Result<Value> RegExpMatchAll(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject,
                             Handle<>);
Result<Value> RegExpSearch(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject, Handle<>);
Result<Value> RegExpReplace(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject,
                            Handle<> replacement);
Result<Value> RegExpSplit(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject,
                          Handle<> limit);

using RegExpProtocolMethod = decltype(&RegExpMatch);

// How many pieces `split` may give.
Result<uint32_t> ToSplitLimit(Isolate& vm, Handle<> limit);

}  // namespace tickvm::js
