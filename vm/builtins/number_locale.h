// Numbers as `toLocaleString` writes them. There is one locale, American English.
#pragma once

#include <string>
#include <string_view>

#include "vm/base/result.h"
#include "vm/heap/handles.h"
#include "vm/objects/string.h"

namespace tickvm::js {

// `integer` is decimal digits, perhaps after a minus sign.
std::string GroupThousands(std::string_view integer);

// Of the options, it reads `minimumFractionDigits` and `maximumFractionDigits`.
Result<String*> NumberToLocaleText(Isolate& vm, double number, Handle<> options);

}  // namespace tickvm::js
