// The toy VM's machine code on x86-64. It runs with rdi = &top_exit_frame and rsi = the Call.

#pragma once

// clang-format off
#define TOY_CODE \
  "  .intel_syntax noprefix\n" \
  "  rule 1; push rbp\n" \
  "  rule 2; mov rbp, rsp\n" \
  "  rule 3; push [rdi]\n" \
  "          push rdi\n" \
  "          mov rcx, [rsi]\n" \
  "  rule 4; call toy_function\n" \
  "          pop rdi\n" \
  "          mov rax, [rbp - 8]\n" \
  "          mov [rdi], rax\n" \
  "          leave\n" \
  "  rule 1; ret\n" \
  "toy_exit:\n" \
  "          push rbp\n" \
  "  rule 2; mov rbp, rsp\n" \
  "  rule 3; push [rsi + 24]\n" \
  "          push rax\n" \
  "          mov [rdi], rbp\n" \
  "          mov rdi, rsi\n" \
  "          call [rsi + 16]\n" \
  "          leave\n" \
  "  rule 1; ret\n" \
  "toy_function:\n" \
  "  rule 5; push rbp\n" \
  "  rule 6; mov rbp, rsp\n" \
  "  rule 7; dec rcx\n" \
  "          jz 1f\n" \
  "          call toy_function\n" \
  "          jmp 3f\n" \
  "1:        mov rax, [rsi + 8]\n" \
  "2:        dec rax\n" \
  "          jns 2b\n" \
  "          call toy_exit\n" \
  "3:        pop rbp\n" \
  "  rule 5; ret\n" \
  "  .att_syntax\n"
// clang-format on
