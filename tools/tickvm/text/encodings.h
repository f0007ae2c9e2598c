// Between strings and bytes, in the encodings of Node's Buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "tickvm/contents.h"
#include "tickvm/vm.h"
#include "tools/tickvm/common/names.h"

namespace shell {

// js/internal/buffer/encodings.js has the same numbers.
enum class Encoding : uint8_t { kUtf8, kLatin1, kAscii, kUtf16, kHex, kBase64, kBase64Url };

// Writes as many whole characters as fit, and gives the number of bytes.
size_t WriteEncoded(CodeUnits text, Encoding encoding, std::span<char> out);
absl::StatusOr<Value> NewDecodedString(Vm& vm, std::string_view bytes, Encoding encoding);

// A string as UTF-8, or a typed array's bytes. The view lasts until the next call of the VM, and
// uses `storage` only if the string must be converted.
std::string_view Utf8OrBytesOf(const Value& value, std::string& storage);

}  // namespace shell
