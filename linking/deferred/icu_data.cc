// Gives ICU its 31 MB of data, from the system's libicudata, when it first opens an item.
//
// ICU's code is linked from archives. It opens all data through two functions, which the linker
// sends here (--wrap), and it needs some package to be linked in, which is an empty one.
#include <unicode/udata.h>
#include <unicode/utypes.h>

#include <cstdint>

#include "linking/deferred/deferred_library.h"

#define QUOTE(text) #text
#define SYMBOL_OF(name) QUOTE(name)

namespace tickvm::linking {

struct alignas(16) EmptyIcuPackage {
  uint16_t header_size = 32;
  uint8_t magic[2] = {0xDA, 0x27};
  UDataInfo info = {.size = sizeof(UDataInfo),
                    .reservedWord = 0,
                    .isBigEndian = U_IS_BIG_ENDIAN,
                    .charsetFamily = U_CHARSET_FAMILY,
                    .sizeofUChar = U_SIZEOF_UCHAR,
                    .reservedByte = 0,
                    .dataFormat = {'C', 'm', 'n', 'D'},
                    .formatVersion = {1},
                    .dataVersion = {}};
  alignas(16) uint32_t item_count = 0;
};
extern const EmptyIcuPackage kEmptyIcuPackage __asm__(SYMBOL_OF(U_ICUDATA_ENTRY_POINT));
constinit const EmptyIcuPackage kEmptyIcuPackage;

decltype(udata_open) RealOpen __asm__("__real_" SYMBOL_OF(udata_open));
decltype(udata_open) OpenIcuData __asm__("__wrap_" SYMBOL_OF(udata_open));
decltype(udata_openChoice) RealOpenChoice __asm__("__real_" SYMBOL_OF(udata_openChoice));
decltype(udata_openChoice) OpenIcuDataChoice __asm__("__wrap_" SYMBOL_OF(udata_openChoice));

namespace {

void LoadIcuDataOnce() {
  [[maybe_unused]] static const UErrorCode outcome = [] {
    UErrorCode error = U_ZERO_ERROR;
    udata_setCommonData(
        LoadSymbol("libicudata.so." U_ICU_VERSION_SHORT, SYMBOL_OF(U_ICUDATA_ENTRY_POINT)), &error);
    return error;
  }();
}

}  // namespace

UDataMemory* OpenIcuData(const char* path, const char* type, const char* name, UErrorCode* error) {
  LoadIcuDataOnce();
  return RealOpen(path, type, name, error);
}

UDataMemory* OpenIcuDataChoice(const char* path, const char* type, const char* name,
                               UDataMemoryIsAcceptable* is_acceptable, void* context,
                               UErrorCode* error) {
  LoadIcuDataOnce();
  return RealOpenChoice(path, type, name, is_acceptable, context, error);
}

}  // namespace tickvm::linking

#undef SYMBOL_OF
#undef QUOTE
