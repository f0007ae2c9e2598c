#include <cstdlib>
#include <iostream>
#include <string>
#include <variant>
#include <vector>

#include "tools/tickproc/command.h"
#include "tools/tickvm/options.h"
#include "tools/tickvm/shell.h"

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (!arguments.empty() && arguments[0] == "--prof-process") {
    return tickvm::RunTickproc({arguments.begin() + 1, arguments.end()}, std::cout, std::cerr);
  }
  const std::variant<shell::Options, int> parsed = shell::ParseOptions(arguments);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  shell::RunAndExit(std::get<shell::Options>(parsed));
}
