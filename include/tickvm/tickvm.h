// The C API of tickvm, in libtickvm.so: a JavaScript VM and its profilers. It is C99.
// docs/c-api.md walks through it. The C++ headers beside this one say more about each operation.
//
// Values.   Each tickvm_value that a function returns is yours, to be given to tickvm_release. No
//           function takes over a value that you pass. Releasing a number, a boolean, null,
//           undefined or TICKVM_FAILED does nothing, and may be left out.
// Failure.  A function that fails returns TICKVM_FAILED, a status other than TICKVM_OK, or NULL.
//           tickvm_error_status and tickvm_error_message then say why. A function that is passed
//           such a result fails too and keeps that error, so a chain of calls needs one check.
// Text.     It is UTF-8. A `char*` that a function returns is yours, to be given to tickvm_free. It
//           ends with a NUL, and its length is also stored in `*size`, unless `size` is NULL.
// Threads.  One thread at a time may use a VM and all that belongs to it, releases included.
//           tickvm_terminate and the profilers' functions may be called on any thread.
// Options.  A member that is zero has its default, and NULL stands for all the defaults.
#ifndef TICKVM_TICKVM_H_
#define TICKVM_TICKVM_H_

// NOLINTBEGIN: this is C, and follows C's conventions.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tickvm_vm tickvm_vm;

// A handle. It keeps its object alive, and becomes undefined if its VM is freed first. Two handles
// of one object differ: compare them with tickvm_equals.
typedef uint64_t tickvm_value;
#define TICKVM_FAILED ((tickvm_value)0x0)
#define TICKVM_NULL ((tickvm_value)0x2)
#define TICKVM_FALSE ((tickvm_value)0x6)
#define TICKVM_TRUE ((tickvm_value)0x7)
#define TICKVM_UNDEFINED ((tickvm_value)0xA)

// As the size of text that you pass: it reaches to the first NUL.
#define TICKVM_TO_NUL SIZE_MAX

// Called exactly once, when tickvm is done with `data`, also if the function that was given it
// fails. It may release values, but must not otherwise use the VM. It may be NULL.
typedef void (*tickvm_finalizer)(void* data);

// Such as "0.1.0".
const char* tickvm_version(void);
void tickvm_free(void* memory);

// ---- Errors

// The numbers are those of absl::StatusCode and gRPC. A failure of the system may have another.
typedef enum tickvm_status {
  TICKVM_OK = 0,
  TICKVM_CANCELLED = 1,         // By tickvm_terminate.
  TICKVM_EXCEPTION = 2,         // A script threw. The message has its stack.
  TICKVM_INVALID_ARGUMENT = 3,  // A syntax error, or a bad option.
  TICKVM_DEADLINE_EXCEEDED = 4,
  TICKVM_NOT_FOUND = 5,
  TICKVM_ALREADY_EXISTS = 6,
  TICKVM_PERMISSION_DENIED = 7,
  TICKVM_RESOURCE_EXHAUSTED = 8,  // Such as the heap's limit.
  TICKVM_FAILED_PRECONDITION = 9,
  TICKVM_ABORTED = 10,
  TICKVM_OUT_OF_RANGE = 11,
  TICKVM_UNIMPLEMENTED = 12,
  TICKVM_INTERNAL = 13,
  TICKVM_UNAVAILABLE = 14,
  TICKVM_DATA_LOSS = 15,
  TICKVM_UNAUTHENTICATED = 16
} tickvm_status;

// The calling thread's latest failure. Success does not clear it. The message is tickvm's, and
// lasts until the thread's next failure.
tickvm_status tickvm_error_status(void);
const char* tickvm_error_message(void);
// The value that was thrown, if that failure was an exception in `vm`. Otherwise undefined.
tickvm_value tickvm_error_value(tickvm_vm* vm);

// Both set the thread's error and return TICKVM_FAILED, for a callback to return. The script gets a
// TypeError for TICKVM_INVALID_ARGUMENT, a RangeError for TICKVM_OUT_OF_RANGE, or else an Error.
tickvm_value tickvm_fail(tickvm_status status, const char* message);
tickvm_value tickvm_throw(tickvm_vm* vm, tickvm_value value);

// ---- VMs

typedef struct tickvm_vm_options {
  size_t max_heap_bytes;   // By default 4 GB.
  size_t max_stack_bytes;  // By default 4 MB, or less if the thread has less.
  bool no_jit;
  bool async_stacks;  // Profiles show the functions that await a job as its callers.

  // These serve `import`, and return a string as a tickvm_callback would. The first gives the URL
  // that `specifier` stands for, and by default that is `specifier`. The second gives the source.
  tickvm_value (*resolve_module)(tickvm_vm* vm, void* data, const char* specifier,
                                 const char* referrer);
  tickvm_value (*load_module)(tickvm_vm* vm, void* data, const char* url);
  void* module_data;
} tickvm_vm_options;

tickvm_vm* tickvm_vm_new(const tickvm_vm_options* options);
// Not while it runs a script.
void tickvm_vm_free(tickvm_vm* vm);

// Gives the value of the last expression statement. `url` names the source, and may be NULL.
tickvm_value tickvm_run_script(tickvm_vm* vm, const char* source, size_t size, const char* url);
// Gives a promise that settles once the module and its imports have run.
tickvm_value tickvm_run_module(tickvm_vm* vm, const char* source, size_t size, const char* url);
// The namespace object of a module that has been run or imported.
tickvm_value tickvm_find_module(tickvm_vm* vm, const char* url);

tickvm_value tickvm_call(tickvm_vm* vm, tickvm_value function, tickvm_value receiver, size_t count,
                         const tickvm_value* arguments);
tickvm_value tickvm_construct(tickvm_vm* vm, tickvm_value constructor, size_t count,
                              const tickvm_value* arguments);

// Stops the running script or, if there is none, the next.
void tickvm_terminate(tickvm_vm* vm);
void tickvm_cancel_termination(tickvm_vm* vm);

// Once `seconds` have passed, the running call and all later ones fail with
// TICKVM_DEADLINE_EXCEEDED, until the deadline is freed. Free it before its VM.
typedef struct tickvm_deadline tickvm_deadline;
tickvm_deadline* tickvm_deadline_new(tickvm_vm* vm, double seconds);
void tickvm_deadline_free(tickvm_deadline* deadline);

// Outside a callback, it also gives the system back all the memory that the VM can spare.
void tickvm_collect_garbage(tickvm_vm* vm);
size_t tickvm_heap_bytes(tickvm_vm* vm);
// In V8's format. It holds the program's strings, so only the user can read the file.
tickvm_status tickvm_write_heap_snapshot(tickvm_vm* vm, const char* path);

typedef struct tickvm_heap_statistics {
  size_t limit_bytes;
  size_t used_bytes;      // Garbage included. The next two are parts of it.
  size_t young_bytes;     // Allocated since the last collection, and small.
  size_t external_bytes;  // Buffers, code, sources, and what host objects state.
  // These three count from the VM's start.
  uint64_t allocated_bytes;
  uint64_t nursery_collections;
  uint64_t full_collections;
} tickvm_heap_statistics;

tickvm_heap_statistics tickvm_get_heap_statistics(tickvm_vm* vm);

// ---- Values

// Another handle of the same value.
tickvm_value tickvm_copy(tickvm_value value);
void tickvm_release(tickvm_value value);

tickvm_value tickvm_number(double number);
tickvm_value tickvm_boolean(bool boolean);
// A number up to Number.MAX_SAFE_INTEGER, and a BigInt beyond.
tickvm_value tickvm_new_integer(tickvm_vm* vm, int64_t integer);
tickvm_value tickvm_new_bigint(tickvm_vm* vm, int64_t integer);
tickvm_value tickvm_new_biguint(tickvm_vm* vm, uint64_t integer);
// Of any size, as BigInt(text). tickvm_to_string is the way back.
tickvm_value tickvm_parse_bigint(tickvm_vm* vm, const char* text, size_t size);
tickvm_value tickvm_new_string(tickvm_vm* vm, const char* text, size_t size);
tickvm_value tickvm_new_object(tickvm_vm* vm);
tickvm_value tickvm_new_array(tickvm_vm* vm, size_t count, const tickvm_value* elements);
tickvm_value tickvm_global(tickvm_vm* vm);

typedef enum tickvm_type {
  TICKVM_TYPE_UNDEFINED,  // TICKVM_FAILED too.
  TICKVM_TYPE_NULL,
  TICKVM_TYPE_BOOLEAN,
  TICKVM_TYPE_NUMBER,
  TICKVM_TYPE_STRING,
  TICKVM_TYPE_SYMBOL,
  TICKVM_TYPE_BIGINT,
  // The rest are objects.
  TICKVM_TYPE_OBJECT,
  TICKVM_TYPE_ARRAY,
  TICKVM_TYPE_FUNCTION,
  TICKVM_TYPE_ERROR,
  TICKVM_TYPE_PROMISE,
  TICKVM_TYPE_HOST_OBJECT
} tickvm_type;

tickvm_type tickvm_type_of(tickvm_value value);
bool tickvm_is_truthy(tickvm_value value);
// JavaScript's `===`.
bool tickvm_equals(tickvm_value a, tickvm_value b);

// These convert nothing. For a value of another type they give false or NULL, and set no error.
bool tickvm_as_number(tickvm_value value, double* number);
// A whole number or a BigInt, if it is in the type's range.
bool tickvm_as_int64(tickvm_value value, int64_t* integer);
bool tickvm_as_uint64(tickvm_value value, uint64_t* integer);
char* tickvm_as_string(tickvm_value value, size_t* size);

// These convert as the language does, which may run a script.
tickvm_status tickvm_to_number(tickvm_vm* vm, tickvm_value value, double* number);
char* tickvm_to_string(tickvm_vm* vm, tickvm_value value, size_t* size);

tickvm_value tickvm_parse_json(tickvm_vm* vm, const char* text, size_t size);
char* tickvm_to_json(tickvm_vm* vm, tickvm_value value, int indent, size_t* size);

// A reference that does not keep an object alive. It gives undefined once that has been collected.
typedef struct tickvm_weak tickvm_weak;
tickvm_weak* tickvm_weak_new(tickvm_value target);
tickvm_value tickvm_weak_lock(const tickvm_weak* weak);
void tickvm_weak_free(tickvm_weak* weak);

// ---- Properties, as in strict code. A `key` is any value, such as an index or a symbol.

tickvm_value tickvm_get(tickvm_vm* vm, tickvm_value object, const char* name);
tickvm_status tickvm_set(tickvm_vm* vm, tickvm_value object, const char* name, tickvm_value value);
tickvm_value tickvm_get_key(tickvm_vm* vm, tickvm_value object, tickvm_value key);
tickvm_status tickvm_set_key(tickvm_vm* vm, tickvm_value object, tickvm_value key,
                             tickvm_value value);
tickvm_status tickvm_delete_key(tickvm_vm* vm, tickvm_value object, tickvm_value key);
// An array, as from Object.keys.
tickvm_value tickvm_keys(tickvm_vm* vm, tickvm_value object);

// Flags for `attributes`.
enum { TICKVM_WRITABLE = 1, TICKVM_ENUMERABLE = 2, TICKVM_CONFIGURABLE = 4 };

tickvm_status tickvm_define(tickvm_vm* vm, tickvm_value object, tickvm_value key,
                            tickvm_value value, unsigned attributes);
// Either function may be undefined.
tickvm_status tickvm_define_accessor(tickvm_vm* vm, tickvm_value object, tickvm_value key,
                                     tickvm_value getter, tickvm_value setter, unsigned attributes);
// TICKVM_NOT_FOUND unless it is an own property.
tickvm_status tickvm_attributes_of(tickvm_vm* vm, tickvm_value object, tickvm_value key,
                                   unsigned* attributes);

// ---- Bytes

// A Uint8Array with a copy of the bytes.
tickvm_value tickvm_new_bytes(tickvm_vm* vm, const void* bytes, size_t size);
// A Uint8Array over your memory, which must last until `finalizer` is called with `data`.
tickvm_value tickvm_new_buffer(tickvm_vm* vm, void* bytes, size_t size, tickvm_finalizer finalizer,
                               void* data);
// Empties a buffer and all its views, so that no script can reach its memory any more.
tickvm_status tickvm_detach_buffer(tickvm_vm* vm, tickvm_value buffer);

// The very bytes of an ArrayBuffer, a typed array or a DataView. They are good while you hold
// `value`, until a script runs.
bool tickvm_as_bytes(tickvm_value value, void** bytes, size_t* size);
// The same, but good on any thread until the loan is freed, whatever becomes of the buffer and VM.
typedef struct tickvm_loan tickvm_loan;
tickvm_loan* tickvm_loan_new(tickvm_value value, void** bytes, size_t* size);
void tickvm_loan_free(tickvm_loan* loan);

// ---- Host functions and objects

// `arguments` is filled up with undefined to at least this length.
#define TICKVM_PADDED_ARGUMENTS 8

// Its values are lent until the callback returns: tickvm_copy those that you keep.
typedef struct tickvm_host_call {
  tickvm_vm* vm;
  void* data;
  tickvm_value receiver;
  size_t count;
  const tickvm_value* arguments;
} tickvm_host_call;

// tickvm takes over the value that it returns, which may also be one of those lent to it. With
// TICKVM_FAILED, the thread's error is thrown in the script. It may block, and may use the VM, but
// must not leave by longjmp.
typedef tickvm_value (*tickvm_callback)(const tickvm_host_call* call);

// Profiles and stack traces call it `name`, such as "console.log".
tickvm_value tickvm_new_function(tickvm_vm* vm, const char* name, tickvm_callback callback,
                                 tickvm_finalizer finalizer, void* data);
// A class, with an empty `prototype` for its methods. `callback` returns tickvm_new_instance.
tickvm_value tickvm_new_constructor(tickvm_vm* vm, const char* name, tickvm_callback callback,
                                    tickvm_finalizer finalizer, void* data);

// An object that carries `data`. `tag` is any address, to tell your kinds of object apart. `bytes`
// is the memory that `data` owns, which counts towards collections and the heap's limit.
tickvm_value tickvm_new_host_object(tickvm_vm* vm, const void* tag, size_t bytes,
                                    tickvm_finalizer finalizer, void* data);
// The same in a constructor, with the prototype of the class being constructed.
tickvm_value tickvm_new_instance(const tickvm_host_call* call, const void* tag, size_t bytes,
                                 tickvm_finalizer finalizer, void* data);
// NULL unless `value` is a host object with this tag.
void* tickvm_host_data(tickvm_value value, const void* tag);
tickvm_status tickvm_set_host_object_size(tickvm_vm* vm, tickvm_value object, size_t bytes);

// ---- Promises. Their reactions wait in a queue of jobs until you run them.

tickvm_status tickvm_run_jobs(tickvm_vm* vm);
// The outcome of `promise`, after running the jobs if it is pending. TICKVM_FAILED_PRECONDITION if
// it is pending still. Any other value is its own outcome.
tickvm_value tickvm_await(tickvm_vm* vm, tickvm_value promise);
bool tickvm_is_pending(tickvm_value promise);
// Fails, once, for the oldest promise that was rejected and has no handler.
tickvm_status tickvm_take_unhandled_rejection(tickvm_vm* vm);
// Calls `wait`, which may block, and has profiles show that time as idle.
void tickvm_idle(tickvm_vm* vm, void (*wait)(void* data), void* data);

// A promise that you settle later. Only the first attempt counts, and none once the VM is freed.
typedef struct tickvm_resolver tickvm_resolver;
tickvm_resolver* tickvm_resolver_new(tickvm_vm* vm);
tickvm_value tickvm_resolver_promise(const tickvm_resolver* resolver);
// With TICKVM_FAILED as `outcome`, rejects the promise with the thread's error.
tickvm_status tickvm_resolver_settle(tickvm_resolver* resolver, tickvm_value outcome);
void tickvm_resolver_free(tickvm_resolver* resolver);

// ---- Finished profiles. Each owns its data, so it outlives the VM.

typedef struct tickvm_profile tickvm_profile;
void tickvm_profile_free(tickvm_profile* profile);

// The ending of `path` picks the format: .html for a flame graph, .cpuprofile, .pb.gz for pprof,
// .firefox.json or .folded. For an allocation profile: .html, .heapprofile, .pb.gz or .folded.
tickvm_status tickvm_profile_save(const tickvm_profile* profile, const char* path);
// `format` is "html", "cpuprofile", "pprof", "firefox", "folded" or "heapprofile".
char* tickvm_profile_export(const tickvm_profile* profile, const char* format, size_t* size);

// Its text lasts as long as the profile.
typedef struct tickvm_hot_function {
  const char* name;  // Empty if it is anonymous.
  const char* url;   // Empty if it is in no script.
  int line;
  uint64_t samples;  // In which it was running.
  double share;      // Of the whole profile, from 0 to 1.
} tickvm_hot_function;

// Stores up to `capacity` of the functions that were running, the hottest first. Returns how many.
// Bytes that a built-in allocated count as its caller's.
size_t tickvm_profile_hottest(const tickvm_profile* profile, tickvm_hot_function* functions,
                              size_t capacity);

// ---- The CPU profiler. It samples each thread that has entered a VM or been registered.

typedef struct tickvm_cpu_options {
  const char* title;
  double interval_seconds;  // By default 0.001.
  bool wall_clock;          // Also samples threads that wait.
  bool no_outer_frames;     // Leaves out the host's frames that called into the VM.
  tickvm_vm* only_vm;

  // If set, the profile is saved here when it is stopped, as by tickvm_profile_save.
  const char* output_path;
  // If set, a tick log for tickproc is written here as the profile runs.
  const char* log_path;
  // Finishes both files if the process crashes, calls exit or gets a signal such as SIGINT.
  bool save_on_fatal_signal;

  // The profile holds only this much of the latest past.
  double keep_last_seconds;
  // `on_rotation` gets the profile of each such period, to free, on a thread of the profiler's.
  double rotation_seconds;
  void (*on_rotation)(void* data, tickvm_profile* profile);
  void* rotation_data;

  // Reads no debug information, so C++ frames have no lines or inlined functions.
  bool no_native_lines;
} tickvm_cpu_options;

// One running profile. Any number may overlap.
typedef struct tickvm_cpu_profiler tickvm_cpu_profiler;
tickvm_cpu_profiler* tickvm_cpu_profiler_start(const tickvm_cpu_options* options);
// What it holds so far. It goes on running.
tickvm_profile* tickvm_cpu_profiler_peek(tickvm_cpu_profiler* profiler);
// Frees `profiler`. Unless `profile` is NULL, stores the profile there, even if a file could not be
// written.
tickvm_status tickvm_cpu_profiler_stop(tickvm_cpu_profiler* profiler, tickvm_profile** profile);

// Calls `body`, and labels the samples that are taken in it and in the jobs that it makes.
void tickvm_with_label(const char* key, const char* value, void (*body)(void* data), void* data);
// Marks this instant on the thread's track. `detail` may be NULL.
void tickvm_add_marker(const char* name, const char* detail);
// Has the calling thread sampled under this name, until it exits.
void tickvm_register_thread(const char* name);

// ---- The allocation profiler: who allocates, and what of it is still alive.

typedef struct tickvm_heap_options {
  const char* title;
  uint64_t interval_bytes;  // The mean between samples, by default 512 KB.
  // Formats with one value, and tickvm_profile_hottest, show all bytes and not only the live ones.
  bool show_allocated;
  bool freeze_at_heap_limit;  // The profile stays as it was when a VM ran out of memory.

  // The rest are as in tickvm_cpu_options.
  bool no_outer_frames;
  tickvm_vm* only_vm;
  const char* output_path;
  bool save_on_fatal_signal;
  double rotation_seconds;
  void (*on_rotation)(void* data, tickvm_profile* profile);
  void* rotation_data;
} tickvm_heap_options;

// "Alive" is as of the latest collections. For what is alive now, collect garbage first.
typedef struct tickvm_heap_profiler tickvm_heap_profiler;
tickvm_heap_profiler* tickvm_heap_profiler_start(const tickvm_heap_options* options);
tickvm_profile* tickvm_heap_profiler_peek(tickvm_heap_profiler* profiler);
// Frees `profiler`. Unless it fails or `profile` is NULL, stores the profile there.
tickvm_status tickvm_heap_profiler_stop(tickvm_heap_profiler* profiler, tickvm_profile** profile);

#ifdef __cplusplus
}
#endif
// NOLINTEND

#endif  // TICKVM_TICKVM_H_
