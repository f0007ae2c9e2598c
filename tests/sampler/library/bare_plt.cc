// A library that is linked without call frame information for its PLT, as lld and mold do.

extern "C" const void* AddressInPlt() {
  const void* address = nullptr;
  asm("lea abort@PLT(%%rip), %0" : "=r"(address));
  return address;
}
