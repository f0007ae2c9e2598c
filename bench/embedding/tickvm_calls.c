// The work of tickvm_calls.cc, through the C API.
#include <stdio.h>
#include <stdlib.h>
#include <tickvm/tickvm.h>

static tickvm_value Add(const tickvm_host_call* call) {
  double a = 0, b = 0;
  tickvm_as_number(call->arguments[0], &a);
  tickvm_as_number(call->arguments[1], &b);
  return tickvm_number(a + b);
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  tickvm_vm* vm = tickvm_vm_new(NULL);
  tickvm_set(vm, tickvm_global(vm), "hostAdd", tickvm_new_function(vm, "hostAdd", Add, NULL, NULL));
  const tickvm_value function = tickvm_run_script(vm, argv[1], TICKVM_TO_NUL, NULL);
  double sum = 0;
  for (int calls = atoi(argv[2]); calls > 0; --calls) {
    const tickvm_value arguments[] = {tickvm_number(sum), tickvm_number(1)};
    tickvm_as_number(tickvm_call(vm, function, TICKVM_UNDEFINED, 2, arguments), &sum);
  }
  printf("%.0f\n", sum);
}
