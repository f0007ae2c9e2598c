// Hashes, from OpenSSL, and random bytes. The library is loaded on first use, since loading it
// takes longer than all the rest of a start.
#include <dlfcn.h>
#include <openssl/evp.h>
#include <sys/random.h>

#include <map>
#include <memory>
#include <string>

#include "tools/tickvm/bindings/binding.h"
#include "tools/tickvm/text/encodings.h"

namespace shell {
namespace {

constexpr char kLibcrypto[] = "libcrypto.so.3";

void* Libcrypto() {
  static void* const library = dlopen(kLibcrypto, RTLD_LAZY | RTLD_LOCAL);
  return library;
}

// The function of that name in the loaded library, with the type that its header gives it.
#define TICKVM_OPENSSL(name)                                                                   \
  ([] {                                                                                        \
    static const auto function = reinterpret_cast<decltype(&name)>(dlsym(Libcrypto(), #name)); \
    return function;                                                                           \
  }())

class Hash {
 public:
  Hash() = default;
  Hash(const Hash&) = delete;
  Hash& operator=(const Hash&) = delete;
  ~Hash() { TICKVM_OPENSSL(EVP_MD_CTX_free)(context_); }

  EVP_MD_CTX* context() const { return context_; }

 private:
  EVP_MD_CTX* const context_ = TICKVM_OPENSSL(EVP_MD_CTX_new)();
};

EVP_MD_CTX* ContextOf(const Value& hash) { return hash.AsHostObject<Hash>()->context(); }

// Null if there is none of that name.
absl::StatusOr<const EVP_MD*> FindAlgorithm(const std::string& name) {
  if (Libcrypto() == nullptr) {
    return absl::FailedPreconditionError(std::string("Hashes need OpenSSL's ") + kLibcrypto);
  }
  static std::map<std::string, const EVP_MD*> known;
  if (const auto found = known.find(name); found != known.end()) return found->second;
  // The first call knows the older aliases, and the second gives what is quick to start.
  const EVP_MD* const alias = TICKVM_OPENSSL(EVP_get_digestbyname)(name.c_str());
  const char* const real_name =
      alias != nullptr ? TICKVM_OPENSSL(EVP_MD_get0_name)(alias) : name.c_str();
  const EVP_MD* const algorithm = TICKVM_OPENSSL(EVP_MD_fetch)(nullptr, real_name, nullptr);
  if (algorithm != nullptr) known[name] = algorithm;
  return algorithm;
}

absl::StatusOr<Value> DescribeAlgorithm(Vm& vm, const std::string& name) {
  const EVP_MD* const algorithm = TICKVM_TRY(FindAlgorithm(name));
  if (algorithm == nullptr) return Value();
  const bool is_extendable = (TICKVM_OPENSSL(EVP_MD_get_flags)(algorithm) & EVP_MD_FLAG_XOF) != 0;
  return NewRecord(vm, {{"size", Value(TICKVM_OPENSSL(EVP_MD_get_size)(algorithm))},
                        {"blockSize", Value(TICKVM_OPENSSL(EVP_MD_get_block_size)(algorithm))},
                        {"isExtendable", Value(is_extendable)}});
}

absl::Status CheckOpenSsl(int result) {
  return result == 1 ? absl::OkStatus() : absl::InternalError("OpenSSL failed to compute a hash");
}

absl::StatusOr<Value> StartHash(Vm& vm, const std::string& name) {
  const EVP_MD* const algorithm = TICKVM_TRY(FindAlgorithm(name));
  auto hash = std::make_shared<Hash>();
  TICKVM_TRY(CheckOpenSsl(TICKVM_OPENSSL(EVP_DigestInit_ex)(hash->context(), algorithm, nullptr)));
  return vm.NewHostObject(std::move(hash));
}

absl::StatusOr<Value> CopyHash(Vm& vm, const Value& original) {
  auto hash = std::make_shared<Hash>();
  TICKVM_TRY(
      CheckOpenSsl(TICKVM_OPENSSL(EVP_MD_CTX_copy_ex)(hash->context(), ContextOf(original))));
  return vm.NewHostObject(std::move(hash));
}

absl::Status UpdateHash(const Value& hash, const Value& data) {
  std::string storage;
  const std::string_view bytes = Utf8OrBytesOf(data, storage);
  return CheckOpenSsl(
      TICKVM_OPENSSL(EVP_DigestUpdate)(ContextOf(hash), bytes.data(), bytes.size()));
}

absl::Status FinishHash(const Value& hash, Bytes out, bool is_extendable) {
  auto* const bytes = reinterpret_cast<unsigned char*>(out.data());
  if (is_extendable) {
    return CheckOpenSsl(TICKVM_OPENSSL(EVP_DigestFinalXOF)(ContextOf(hash), bytes, out.size()));
  }
  unsigned char digest[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  TICKVM_TRY(CheckOpenSsl(TICKVM_OPENSSL(EVP_DigestFinal_ex)(ContextOf(hash), digest, &size)));
  std::copy_n(digest, std::min<size_t>(size, out.size()), bytes);
  return absl::OkStatus();
}

#undef TICKVM_OPENSSL

absl::Status FillRandomly(Bytes bytes) {
  // The sampler's signal can cut a long request short.
  while (!bytes.empty()) {
    const ssize_t added = getrandom(bytes.data(), bytes.size(), 0);
    if (added < 0 && errno != EINTR) return absl::InternalError("The system has no random bytes");
    if (added > 0) bytes = bytes.subspan(added);
  }
  return absl::OkStatus();
}

}  // namespace

void BindHashes(Binding& binding) {
  binding.Add("describe", DescribeAlgorithm);
  binding.Add("start", StartHash);
  binding.Add("copy", CopyHash);
  binding.Add("update", UpdateHash);
  binding.Add("finish", FinishHash);
  binding.Add("fillRandomly", FillRandomly);
}

}  // namespace shell
