//go:build !symgen_off

#include "go_asm.h"
#include "textflag.h"

GLOBL ·entry(SB), NOPTR|RODATA, $8
DATA ·entry(SB)/8, $enter<>(SB)

// enter has the System V calling convention, and gets a frame in DI.
TEXT enter<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ BP
	MOVQ  SP, BP
	PUSHQ BX
	PUSHQ R12
	MOVQ  Frame_Scope(DI), BX
	MOVQ  Frame_Fn(DI), R12

	// The words wait on C's stack. With the first six taken off, the rest are where C wants them.
	MOVQ  Frame_Words(DI), SI
	MOVQ  Frame_Count(DI), CX
	LEAQ  48(CX*8), AX
	SUBQ  AX, SP
	ANDQ  $~15, SP
	TESTQ CX, CX
	JZ    begin

copy:
	MOVQ -8(SI)(CX*8), AX
	MOVQ AX, -8(SP)(CX*8)
	DECQ CX
	JNZ  copy

begin:
	MOVQ  Scope_Argument(BX), DI
	MOVQ  Scope_Enter(BX), AX
	CALL  AX
	TESTL AX, AX
	JNZ   refused

	MOVQ 0(SP), DI
	MOVQ 8(SP), SI
	MOVQ 16(SP), DX
	MOVQ 24(SP), CX
	MOVQ 32(SP), R8
	MOVQ 40(SP), R9
	ADDQ $48, SP
	CALL R12
	MOVL AX, R12
	CMPL AX, $const_NotEntered
	JEQ  ambiguous

leave:
	XORL  DI, DI
	MOVQ  Scope_Leave(BX), AX
	CALL  AX
	TESTL AX, AX
	JNZ   stranded

done:
	MOVL R12, AX
	LEAQ -16(BP), SP
	POPQ R12
	POPQ BX
	POPQ BP
	RET

refused:
	MOVL $const_NotEntered, R12
	JMP  done

ambiguous:
	INCL R12
	JMP  leave

stranded:
	MOVQ Scope_Stranded(BX), AX
	CALL AX
	JMP  done
