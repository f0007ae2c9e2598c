#include <iostream>

#include "tools/tickproc/command.h"

int main(int argc, char** argv) {
  return tickvm::RunTickproc({argv + 1, argv + argc}, std::cout, std::cerr);
}
