// 32-bit ARM functions whose EXIDX entries take each form, and use the opcodes that compilers
// seldom write. Each calls the function in r0. Many more follow, to make the index large.

asm(R"(
  .syntax unified
  .fpu vfpv3
  .macro begin name, set
    .\set
    .align 2
    .global \name
    .type \name, %function
    \name: .fnstart
  .endm
  .macro end name
    .fnend
    .size \name, . - \name
  .endm
  .pushsection .text

  begin ShortModel, thumb
    .save {r4, lr}; push {r4, lr}
    blx r0
    pop {r4, pc}
  end ShortModel

  begin LongModel1, arm
    .personalityindex 1
    .save {r0-r3}; push {r0-r3}
    .save {r5, r8, r10, lr}; push {r5, r8, r10, lr}
    .vsave {d8-d9}; vpush {d8-d9}
    .vsave {d1-d2}; vpush {d1-d2}
    .pad #4096; sub sp, #4096
    blx r0
    add sp, #4096
    vpop {d1-d2}
    vpop {d8-d9}
    pop {r5, r8, r10, lr}
    add sp, #16
    bx lr
  end LongModel1

  begin LongModel2, thumb
    .personalityindex 2
    .save {r4, r6, r7, lr}; push {r4, r6, r7, lr}
    .setfp r7, sp, #8; add r7, sp, #8
    sub sp, #40
    blx r0
    sub r4, r7, #8
    mov sp, r4
    pop {r4, r6, r7, pc}
  end LongModel2

  begin GenericModel, arm
    .personality __gxx_personality_v0
    .save {r4-r9, fp, lr}; push {r4-r9, fp, lr}
    .vsave {d8}; vpush {d8}
    .setfp fp, sp, #4; add fp, sp, #4
    sub sp, #24
    blx r0
    sub sp, fp, #4
    vpop {d8}
    pop {r4-r9, fp, pc}
  end GenericModel

  begin RareOpcodes, thumb
    .save {r4, lr}; push {r4, lr}
    .unwind_raw 20, 0xb9         @ d8-d9 by FSTMFDX
    .unwind_raw 12, 0xb3, 0x20   @ d2 by FSTMFDX
    .unwind_raw 16, 0xc8, 0x01   @ d16-d17
    .unwind_raw 16, 0xc1         @ wR10-wR11
    .unwind_raw 8, 0xc6, 0x10    @ wR1
    .unwind_raw 8, 0xc7, 0x05    @ wCGR0, wCGR2
    sub sp, #80
    blx r0
    add sp, #80
    pop {r4, pc}
  end RareOpcodes

  begin CannotUnwind, thumb
    .cantunwind
    push {r4, lr}
    blx r0
    pop {r4, pc}
  end CannotUnwind

  begin Refuses, thumb
    .unwind_raw 0, 0x80, 0x00
    push {r4, lr}
    blx r0
    pop {r4, pc}
  end Refuses

  @ Neither an entry nor the code tells the way out, since sp comes back from r4.
  begin Inscrutable, thumb
    .cantunwind
    push {r4, lr}
    mov r4, sp
    sub sp, #8
    blx r0
    mov sp, r4
    pop {r4, pc}
  end Inscrutable

  @ Neighbours differ, or the linker would merge their entries.
  .macro filler bytes
    .fnstart
    .save {r4, lr}; push {r4, lr}
    .pad #\bytes; sub sp, #\bytes
    blx r0
    add sp, #\bytes
    pop {r4, pc}
    .fnend
  .endm
  .thumb
  .rept 50000
    filler 8
    filler 16
  .endr
  .popsection
)");
