// Runs a script that calls back into C, and writes a flame graph of both to primes.html.
//
//   cc -std=c99 primes.c $(pkg-config --cflags --libs tickvm)
#include <stdio.h>
#include <tickvm/tickvm.h>

static const char kScript[] =
    "function findPrimes(limit) {\n"
    "  const primes = [];\n"
    "  for (let n = 2; n < limit; n++) if (isPrime(n)) primes.push(n);\n"
    "  return { count: primes.length, last: primes.at(-1) };\n"
    "}\n"
    "findPrimes(2e6)\n";

static tickvm_value IsPrime(const tickvm_host_call* call) {
  uint64_t n;
  if (!tickvm_as_uint64(call->arguments[0], &n)) {
    return tickvm_fail(TICKVM_INVALID_ARGUMENT, "isPrime needs a whole number");
  }
  for (uint64_t divisor = 2; divisor <= n / divisor; ++divisor) {
    if (n % divisor == 0) return TICKVM_FALSE;
  }
  return tickvm_boolean(n >= 2);
}

static tickvm_status AddIsPrime(tickvm_vm* vm) {
  // If either of the first two fails, so does the third.
  const tickvm_value global = tickvm_global(vm);
  const tickvm_value function = tickvm_new_function(vm, "isPrime", IsPrime, NULL, NULL);
  const tickvm_status status = tickvm_set(vm, global, "isPrime", function);
  tickvm_release(function);
  tickvm_release(global);
  return status;
}

static tickvm_status PrintResult(tickvm_vm* vm) {
  const tickvm_value result = tickvm_run_script(vm, kScript, TICKVM_TO_NUL, "primes.js");
  char* const json = tickvm_to_json(vm, result, 0, NULL);
  tickvm_release(result);
  if (json == NULL) return tickvm_error_status();
  puts(json);
  tickvm_free(json);
  return TICKVM_OK;
}

static tickvm_status RunProfiled(tickvm_vm* vm) {
  const tickvm_cpu_options options = {.output_path = "primes.html"};
  tickvm_cpu_profiler* const profiler = tickvm_cpu_profiler_start(&options);
  if (profiler == NULL) return tickvm_error_status();
  const tickvm_status ran = PrintResult(vm);

  tickvm_profile* profile;
  const tickvm_status saved = tickvm_cpu_profiler_stop(profiler, &profile);
  tickvm_hot_function hottest;
  if (tickvm_profile_hottest(profile, &hottest, 1) == 1) {
    printf("hottest: %s, %.0f%%\n", hottest.name, 100 * hottest.share);
  }
  tickvm_profile_free(profile);
  if (saved == TICKVM_OK) printf("wrote %s\n", options.output_path);
  return ran != TICKVM_OK ? ran : saved;
}

int main(void) {
  tickvm_vm* const vm = tickvm_vm_new(NULL);
  const bool succeeded = AddIsPrime(vm) == TICKVM_OK && RunProfiled(vm) == TICKVM_OK;
  if (!succeeded) fprintf(stderr, "%s\n", tickvm_error_message());
  tickvm_vm_free(vm);
  return succeeded ? 0 : 1;
}
