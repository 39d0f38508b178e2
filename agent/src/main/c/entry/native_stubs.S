/* Stands between the JVM and a native method, with any arguments: calls stub_check while that has checks left, and
 * then jumps to the method. It leaves no frame, so that stack arguments and return values pass untouched. */
#include "entry/native_stubs.h"

#ifdef __x86_64__
  .text
  .globl native_stubs
  .hidden native_stubs
  .balign STUB_BYTES
native_stubs:
  .set index, 0
  .rept STUB_COUNT
  mov $index, %r11d
  jmp dispatch
  .balign STUB_BYTES
  .set index, index + 1
  .endr

dispatch:
  lea stub_checks_left(%rip), %r10
  cmpl $0, (%r10,%r11,4)
  jg check
resume:
  lea stub_targets(%rip), %r10
  jmp *(%r10,%r11,8)

check:
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax, r11
  push %\register
  .endr
  /* Eight floating-point arguments, and padding that aligns the stack. */
  sub $72, %rsp
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movsd %xmm\n, 8*\n(%rsp)
  .endr
  mov %r11, %rsi
  call stub_check
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movsd 8*\n(%rsp), %xmm\n
  .endr
  add $72, %rsp
  .irp register, r11, rax, r9, r8, rcx, rdx, rsi, rdi
  pop %\register
  .endr
  jmp resume
#endif

  .section .note.GNU-stack, "", %progbits
