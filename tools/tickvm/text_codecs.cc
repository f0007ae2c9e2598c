#include "tools/tickvm/text_codecs.h"

#include <bit>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "tickvm/status_macros.h"
#include "tools/tickvm/io.h"

namespace tickvm::shell {
namespace {

struct Encoder {};

struct Decoder {
  bool is_fatal = false;
  bool keeps_byte_order_mark = false;
  // Of a stream: whether it has given any text, and the bytes of a character that is not whole yet.
  bool has_begun = false;
  std::string unfinished;
};

absl::StatusOr<bool> OptionIsSet(Vm& vm, const Value& options, const char* name) {
  return options.IsObject() && TICKVM_TRY(vm.Get(options, name)).IsTruthy();
}

// Where a character that `bytes` cuts short begins, or their size.
size_t EndOfWholeCharacters(std::string_view bytes) {
  for (size_t count = 1; count < 4 && count <= bytes.size(); ++count) {
    const size_t length = std::countl_one(static_cast<uint8_t>(bytes[bytes.size() - count]));
    if (length != 1) return length > count ? bytes.size() - count : bytes.size();
  }
  return bytes.size();
}

absl::StatusOr<Value> NewEncoder(const HostCall& call) {
  return call.NewInstance(std::make_shared<Encoder>());
}

absl::StatusOr<Value> Encode(const HostCall& call) {
  return call.vm().NewBytes(call[0].IsUndefined() ? "" : TICKVM_TRY(call.vm().ToString(call[0])));
}

absl::StatusOr<Value> NewDecoder(const HostCall& call) {
  Vm& vm = call.vm();
  const std::string label =
      call[0].IsUndefined() ? "utf-8" : absl::AsciiStrToLower(TICKVM_TRY(vm.ToString(call[0])));
  if (label != "utf-8" && label != "utf8") {
    return absl::OutOfRangeError("The \"" + label + "\" encoding is not supported");
  }
  const auto decoder = std::make_shared<Decoder>();
  decoder->is_fatal = TICKVM_TRY(OptionIsSet(vm, call[1], "fatal"));
  decoder->keeps_byte_order_mark = TICKVM_TRY(OptionIsSet(vm, call[1], "ignoreBOM"));
  return call.NewInstance(decoder);
}

absl::StatusOr<Value> Decode(const HostCall& call) {
  const std::shared_ptr<Decoder> decoder = call.receiver().AsHostObject<Decoder>();
  if (decoder == nullptr) return absl::InvalidArgumentError("The receiver must be a TextDecoder");
  const std::optional<std::string> input = call[0].IsUndefined() ? "" : call[0].AsBytes();
  if (!input)
    return absl::InvalidArgumentError("The input must be a typed array or an ArrayBuffer");
  const bool continues = TICKVM_TRY(OptionIsSet(call.vm(), call[1], "stream"));

  std::string bytes = std::exchange(decoder->unfinished, "") + *input;
  if (continues) {
    decoder->unfinished = bytes.substr(EndOfWholeCharacters(bytes));
    bytes.resize(bytes.size() - decoder->unfinished.size());
  }
  const bool drops_mark = !decoder->has_begun && !decoder->keeps_byte_order_mark;
  decoder->has_begun = continues && (decoder->has_begun || !bytes.empty());
  if (drops_mark) RemoveByteOrderMark(bytes);
  const Value text = TICKVM_TRY(call.vm().NewString(bytes));
  if (decoder->is_fatal && text.AsString() != bytes) {
    return absl::InvalidArgumentError("The encoded data was not valid for encoding utf-8");
  }
  return text;
}

// These two take each code unit of a string for a byte.
absl::StatusOr<Value> FromBase64(const HostCall& call) {
  std::string bytes;
  if (!absl::Base64Unescape(TICKVM_TRY(call.vm().ToString(call[0])), &bytes)) {
    return absl::UnknownError("The string to be decoded is not correctly encoded.");
  }
  std::string utf8;
  for (const uint8_t byte : bytes) {
    if (byte >= 0x80) utf8 += static_cast<char>(0xC0 | byte >> 6);
    utf8 += static_cast<char>(byte >= 0x80 ? byte & 0xBF : byte);
  }
  return call.vm().NewString(utf8);
}

absl::StatusOr<Value> ToBase64(const HostCall& call) {
  const std::string utf8 = TICKVM_TRY(call.vm().ToString(call[0]));
  std::string bytes;
  for (size_t i = 0; i < utf8.size(); ++i) {
    const auto lead = static_cast<uint8_t>(utf8[i]);
    if (lead > 0xC3) return absl::UnknownError("Invalid character");
    bytes += static_cast<char>(lead < 0x80 ? lead : lead << 6 | (utf8[++i] & 0x3F));
  }
  return call.vm().NewString(absl::Base64Escape(bytes));
}

absl::Status InstallCodec(Vm& vm, const std::string& name, HostFunction construct,
                          const std::string& method_name, HostFunction method) {
  const Value constructor = vm.NewConstructor(name, std::move(construct));
  const Value prototype = TICKVM_TRY(vm.Get(constructor, "prototype"));
  TICKVM_TRY(vm.Set(prototype, "encoding", vm.NewString("utf-8")));
  TICKVM_TRY(vm.Set(prototype, method_name,
                    vm.NewFunction(name + ".prototype." + method_name, std::move(method))));
  return vm.Set(vm.global(), name, constructor);
}

}  // namespace

absl::Status InstallTextCodecs(Vm& vm) {
  TICKVM_TRY(InstallCodec(vm, "TextEncoder", NewEncoder, "encode", Encode));
  TICKVM_TRY(InstallCodec(vm, "TextDecoder", NewDecoder, "decode", Decode));
  TICKVM_TRY(vm.Set(vm.global(), "atob", vm.NewFunction("atob", FromBase64)));
  return vm.Set(vm.global(), "btoa", vm.NewFunction("btoa", ToBase64));
}

}  // namespace tickvm::shell
