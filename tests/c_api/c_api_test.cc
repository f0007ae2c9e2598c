// The C API, through libtickvm.so and its one header.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <stdexcept>
#include <string>
#include <vector>

#include "tickvm/tickvm.h"

namespace {

using testing::HasSubstr;

void CountCall(void* counter) { ++*static_cast<int*>(counter); }

std::string TakeText(char* text) {
  const std::string copy = text != nullptr ? text : tickvm_error_message();
  tickvm_free(text);
  return copy;
}

class CApiTest : public testing::Test {
 protected:
  // A handle may outlive its VM.
  ~CApiTest() override {
    tickvm_vm_free(vm_);
    for (const tickvm_value value : kept_) tickvm_release(value);
  }

  tickvm_value Keep(tickvm_value value) { return kept_.emplace_back(value); }
  tickvm_value Run(const char* source) {
    return Keep(tickvm_run_script(vm_, source, TICKVM_TO_NUL, "test.js"));
  }
  // Or the error's message.
  std::string Text(tickvm_value value) { return TakeText(tickvm_to_string(vm_, value, nullptr)); }
  std::string Text(const char* source) { return Text(Run(source)); }
  void SetGlobal(const char* name, tickvm_value value) {
    ASSERT_EQ(tickvm_set(vm_, Keep(tickvm_global(vm_)), name, Keep(value)), TICKVM_OK);
  }
  void Define(const char* name, tickvm_callback callback, void* data = nullptr) {
    SetGlobal(name, tickvm_new_function(vm_, name, callback, nullptr, data));
  }

  tickvm_vm* vm_ = tickvm_vm_new(nullptr);
  std::vector<tickvm_value> kept_;
};

TEST_F(CApiTest, TheConstantsAreTheirValues) {
  const tickvm_value all[] = {TICKVM_UNDEFINED, TICKVM_NULL, TICKVM_FALSE, TICKVM_TRUE,
                              tickvm_number(0.5)};
  EXPECT_EQ(
      Text(Keep(tickvm_call(vm_, Run("(...all) => all.map(String)"), TICKVM_UNDEFINED, 5, all))),
      "undefined,null,false,true,0.5");
  EXPECT_EQ(Run("null"), TICKVM_NULL);
  EXPECT_EQ(tickvm_type_of(Run("[]")), TICKVM_TYPE_ARRAY);
  double number = 0;
  EXPECT_FALSE(tickvm_as_number(Run("'1'"), &number));
  EXPECT_EQ(tickvm_to_number(vm_, Run("'1'"), &number), TICKVM_OK);
  EXPECT_EQ(number, 1);
}

TEST_F(CApiTest, AFailurePassesThroughLaterCallsUnchanged) {
  const tickvm_value failed = tickvm_get(vm_, Run("throw 42"), "length");
  EXPECT_EQ(tickvm_call(vm_, Run("String"), TICKVM_UNDEFINED, 1, &failed), TICKVM_FAILED);
  EXPECT_EQ(tickvm_error_status(), TICKVM_EXCEPTION);
  EXPECT_EQ(Text(tickvm_error_value(vm_)), "42");

  tickvm_vm_options options{};
  options.max_heap_bytes = 1;
  EXPECT_EQ(tickvm_global(tickvm_vm_new(&options)), TICKVM_FAILED);
  EXPECT_EQ(tickvm_error_status(), TICKVM_INVALID_ARGUMENT);
  EXPECT_THAT(tickvm_error_message(), HasSubstr("the heap limit is 1 bytes"));
}

TEST_F(CApiTest, TextMayHoldNuls) {
  size_t size = 0;
  char* const text = tickvm_as_string(Keep(tickvm_new_string(vm_, "a\0é", 4)), &size);
  EXPECT_EQ(std::string(text, size), std::string("a\0é", 4));
  tickvm_free(text);
}

TEST_F(CApiTest, ArgumentsArePaddedFollowTheCollectorAndMayBeReturned) {
  Define("pick", [](const tickvm_host_call* call) {
    tickvm_collect_garbage(call->vm);
    tickvm_release(call->receiver);
    return call->arguments[call->count > 1 ? call->count - 1 : TICKVM_PADDED_ARGUMENTS - 1];
  });
  EXPECT_EQ(Text("pick.call({})"), "undefined");
  EXPECT_EQ(Text("pick({}, [1, 2])"), "1,2");
  EXPECT_EQ(Text("pick(...Array.from({length: 100}, (_, i) => [i]))"), "99");
}

TEST_F(CApiTest, ACallbacksFailureIsThrownInTheScript) {
  Define("refuse", [](const tickvm_host_call*) { return tickvm_fail(TICKVM_OUT_OF_RANGE, "no"); });
  Define("relay", [](const tickvm_host_call* call) {
    return tickvm_call(call->vm, call->arguments[0], TICKVM_UNDEFINED, 0, nullptr);
  });
  Define("raise",
         [](const tickvm_host_call* call) { return tickvm_throw(call->vm, call->arguments[0]); });
  Define("explode",
         [](const tickvm_host_call*) -> tickvm_value { throw std::runtime_error("bang"); });
  EXPECT_EQ(Text("try { refuse() } catch (e) { e }"), "RangeError: no");
  EXPECT_EQ(Text("var o = {}; try { relay(() => raise(o)) } catch (e) { e === o }"), "true");
  EXPECT_EQ(Text("try { explode() } catch (e) { e }"), "Error: bang");
  tickvm_idle(
      vm_, [](void*) { throw std::runtime_error("thud"); }, nullptr);
  EXPECT_STREQ(tickvm_error_message(), "thud");
}

TEST_F(CApiTest, AnInstanceCarriesItsDataAndIsFinalizedOnce) {
  static const char kTag = 0, kOtherTag = 0;
  int finalized = 0;
  const auto construct = [](const tickvm_host_call* call) {
    return tickvm_new_instance(call, &kTag, 100, CountCall, call->data);
  };
  SetGlobal("Thing", tickvm_new_constructor(vm_, "Thing", construct, nullptr, &finalized));
  const tickvm_value thing = tickvm_construct(vm_, Run("(class extends Thing {})"), 0, nullptr);
  EXPECT_EQ(tickvm_host_data(thing, &kTag), &finalized);
  EXPECT_EQ(tickvm_host_data(thing, &kOtherTag), nullptr);

  tickvm_weak* const weak = tickvm_weak_new(thing);
  const tickvm_value again = tickvm_weak_lock(weak);
  EXPECT_TRUE(tickvm_equals(again, thing));
  tickvm_release(again);
  tickvm_release(thing);
  tickvm_collect_garbage(vm_);
  EXPECT_EQ(finalized, 1);
  EXPECT_EQ(tickvm_weak_lock(weak), TICKVM_UNDEFINED);
  tickvm_weak_free(weak);

  EXPECT_EQ(tickvm_new_host_object(nullptr, &kTag, 0, CountCall, &finalized), TICKVM_FAILED);
  EXPECT_EQ(finalized, 2);
}

TEST_F(CApiTest, BytesAreLentInEachDirection) {
  uint8_t memory[] = {1, 2};
  int finalized = 0;
  SetGlobal("lent", tickvm_new_buffer(vm_, memory, sizeof(memory), CountCall, &finalized));
  Run("lent[0] = 9");
  EXPECT_EQ(memory[0], 9);
  EXPECT_EQ(tickvm_detach_buffer(vm_, Run("lent")), TICKVM_OK);
  EXPECT_EQ(finalized, 1);

  void* bytes = nullptr;
  size_t size = 0;
  tickvm_loan* const loan =
      tickvm_loan_new(Run("var own = new Uint16Array(3); own"), &bytes, &size);
  EXPECT_EQ(size, 6u);
  static_cast<uint16_t*>(bytes)[2] = 500;
  EXPECT_EQ(Text("own"), "0,0,500");
  tickvm_loan_free(loan);
  EXPECT_FALSE(tickvm_as_bytes(Run("[]"), &bytes, &size));
}

TEST_F(CApiTest, APromiseIsSettledLater) {
  tickvm_resolver* const good = tickvm_resolver_new(vm_);
  tickvm_resolver* const bad = tickvm_resolver_new(vm_);
  SetGlobal("good", tickvm_resolver_promise(good));
  SetGlobal("bad", tickvm_resolver_promise(bad));
  const tickvm_value both = Run("(async () => await good + ' ' + await bad.catch(String))()");
  EXPECT_EQ(tickvm_resolver_settle(good, tickvm_number(1)), TICKVM_OK);
  EXPECT_EQ(tickvm_run_jobs(vm_), TICKVM_OK);
  EXPECT_TRUE(tickvm_is_pending(both));
  EXPECT_EQ(tickvm_resolver_settle(bad, tickvm_fail(TICKVM_NOT_FOUND, "gone")), TICKVM_OK);
  EXPECT_EQ(Text(Keep(tickvm_await(vm_, both))), "1 Error: gone");
  tickvm_resolver_free(good);
  tickvm_resolver_free(bad);
}

TEST_F(CApiTest, ADeadlineStopsACall) {
  tickvm_deadline* const deadline = tickvm_deadline_new(vm_, 0.005);
  EXPECT_EQ(Run("for (;;);"), TICKVM_FAILED);
  EXPECT_EQ(tickvm_error_status(), TICKVM_DEADLINE_EXCEEDED);
  tickvm_deadline_free(deadline);
  tickvm_deadline* const never = tickvm_deadline_new(vm_, INFINITY);
  EXPECT_EQ(Text("1"), "1");
  tickvm_deadline_free(never);
  EXPECT_EQ(tickvm_deadline_new(vm_, NAN), nullptr);
}

TEST_F(CApiTest, IntegersJsonAndAttributes) {
  int64_t integer = 0;
  EXPECT_TRUE(tickvm_as_int64(Keep(tickvm_new_integer(vm_, INT64_MIN)), &integer));
  EXPECT_EQ(integer, INT64_MIN);
  EXPECT_EQ(Text(Keep(tickvm_new_biguint(vm_, UINT64_MAX))), "18446744073709551615");

  const tickvm_value object = Keep(tickvm_parse_json(vm_, R"({"a": [1]})", TICKVM_TO_NUL));
  EXPECT_EQ(tickvm_define(vm_, object, Run("'b'"), TICKVM_TRUE, TICKVM_WRITABLE), TICKVM_OK);
  unsigned attributes = 0;
  EXPECT_EQ(tickvm_attributes_of(vm_, object, Run("'b'"), &attributes), TICKVM_OK);
  EXPECT_EQ(attributes, TICKVM_WRITABLE);
  EXPECT_EQ(TakeText(tickvm_to_json(vm_, object, 0, nullptr)), R"({"a":[1]})");
  EXPECT_EQ(Text(Keep(tickvm_keys(vm_, object))), "a");
}

TEST_F(CApiTest, ModulesComeFromTheCallbacks) {
  tickvm_vm_options options{};
  options.load_module = [](tickvm_vm* vm, void*, const char* url) {
    if (std::string(url) != "answer") return tickvm_fail(TICKVM_NOT_FOUND, "no such module");
    return tickvm_new_string(vm, "export default 42", TICKVM_TO_NUL);
  };
  tickvm_vm_free(vm_);
  vm_ = tickvm_vm_new(&options);
  const tickvm_value done =
      Keep(tickvm_run_module(vm_, "export { default as n } from 'answer'", TICKVM_TO_NUL, "main"));
  EXPECT_NE(Keep(tickvm_await(vm_, done)), TICKVM_FAILED);
  EXPECT_EQ(Text(tickvm_get(vm_, Keep(tickvm_find_module(vm_, "main")), "n")), "42");
  EXPECT_THAT(Text(tickvm_await(vm_, Run("import('other')"))), HasSubstr("no such module"));
}

TEST_F(CApiTest, AnAllocationProfileNamesWhatHoldsMost) {
  tickvm_heap_profiler* const profiler = tickvm_heap_profiler_start(nullptr);
  ASSERT_NE(profiler, nullptr) << tickvm_error_message();
  Run("function hold() { return new ArrayBuffer(3e7); } var kept = hold()");
  EXPECT_GE(tickvm_get_heap_statistics(vm_).external_bytes, 30'000'000u);
  tickvm_profile* profile = nullptr;
  ASSERT_EQ(tickvm_heap_profiler_stop(profiler, &profile), TICKVM_OK);
  tickvm_hot_function hottest{};
  ASSERT_EQ(tickvm_profile_hottest(profile, &hottest, 1), 1u);
  EXPECT_STREQ(hottest.name, "hold");
  EXPECT_THAT(TakeText(tickvm_profile_export(profile, "folded", nullptr)),
              HasSubstr("tickvm_run_script;(anonymous)"));
  EXPECT_THAT(TakeText(tickvm_profile_export(profile, "heapprofile", nullptr)), HasSubstr("head"));
  EXPECT_EQ(tickvm_profile_export(profile, "cpuprofile", nullptr), nullptr);
  tickvm_profile_free(profile);
}

TEST_F(CApiTest, AProfileNamesTheHottestFunctionAndRotates) {
  std::atomic<int> rotations = 0;
  tickvm_cpu_options rotating{};
  rotating.rotation_seconds = 0.1;
  rotating.rotation_data = &rotations;
  rotating.on_rotation = [](void* count, tickvm_profile* profile) {
    tickvm_profile_free(profile);
    ++*static_cast<std::atomic<int>*>(count);
  };
  tickvm_cpu_profiler* const always_on = tickvm_cpu_profiler_start(&rotating);
  ASSERT_NE(always_on, nullptr) << tickvm_error_message();
  tickvm_cpu_profiler* const profiler = tickvm_cpu_profiler_start(nullptr);
  const tickvm_value spin = Run("(function spin() { for (let i = 0; i < 1e7; i++); })");
  for (const std::clock_t start = std::clock();
       rotations == 0 || std::clock() - start < CLOCKS_PER_SEC / 5;) {
    tickvm_call(vm_, spin, TICKVM_UNDEFINED, 0, nullptr);
  }
  EXPECT_EQ(tickvm_cpu_profiler_stop(always_on, nullptr), TICKVM_OK);
  tickvm_profile* profile = nullptr;
  ASSERT_EQ(tickvm_cpu_profiler_stop(profiler, &profile), TICKVM_OK);

  tickvm_hot_function hottest{};
  ASSERT_EQ(tickvm_profile_hottest(profile, &hottest, 1), 1u);
  EXPECT_STREQ(hottest.name, "spin");
  EXPECT_STREQ(hottest.url, "test.js");
  EXPECT_GT(hottest.share, 0.5);
  EXPECT_THAT(TakeText(tickvm_profile_export(profile, "folded", nullptr)), HasSubstr("spin"));
  EXPECT_EQ(tickvm_profile_export(profile, "nonesuch", nullptr), nullptr);
  EXPECT_NE(tickvm_profile_save(profile, "/dev/null/profile.html"), TICKVM_OK);
  tickvm_profile_free(profile);
}

}  // namespace
