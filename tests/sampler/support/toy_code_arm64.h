// The toy VM's machine code on arm64. It runs with x0 = &top_exit_frame and x1 = the Call.

#pragma once

// clang-format off
#define TOY_CODE \
  "  rule 1; stp x29, x30, [sp, #-16]!\n" \
  "  rule 2; mov x29, sp\n" \
  "  rule 3; ldr x9, [x0]\n" \
  "          stp x0, x9, [sp, #-16]!\n" \
  "          ldr x3, [x1]\n" \
  "  rule 4; bl toy_function\n" \
  "          ldp x0, x9, [sp]\n" \
  "          str x9, [x0]\n" \
  "          mov sp, x29\n" \
  "  rule 2; ldp x29, x30, [sp], #16\n" \
  "  rule 1; ret\n" \
  "toy_exit:\n" \
  "          stp x29, x30, [sp, #-16]!\n" \
  "  rule 2; mov x29, sp\n" \
  "  rule 3; ldr x9, [x1, #24]\n" \
  "          stp xzr, x9, [sp, #-16]!\n" \
  "          str x29, [x0]\n" \
  "          mov x0, x1\n" \
  "          ldr x9, [x1, #16]\n" \
  "          blr x9\n" \
  "          mov sp, x29\n" \
  "  rule 2; ldp x29, x30, [sp], #16\n" \
  "  rule 1; ret\n" \
  "toy_function:\n" \
  "  rule 5; stp x29, x30, [sp, #-16]!\n" \
  "  rule 6; mov x29, sp\n" \
  "  rule 7; subs x3, x3, #1\n" \
  "          b.eq 1f\n" \
  "          bl toy_function\n" \
  "          b 3f\n" \
  "1:        ldr x9, [x1, #8]\n" \
  "2:        subs x9, x9, #1\n" \
  "          b.pl 2b\n" \
  "          bl toy_exit\n" \
  "3:        ldp x29, x30, [sp], #16\n" \
  "  rule 5; ret\n"
// clang-format on
