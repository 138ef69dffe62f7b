//go:build !symgen_off

#include "go_asm.h"
#include "textflag.h"

#define WORD(n) (Frame_Words+8*n)
#define SPILL_TWO(n) MOVUPS WORD(n)(BX), X0; MOVUPS X0, (8*n-48)(SP)

GLOBL ·entry(SB), NOPTR|RODATA, $8
DATA ·entry(SB)/8, $enter<>(SB)

// enter has the System V calling convention, and gets a frame in DI.
TEXT enter<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ BP
	MOVQ  SP, BP
	PUSHQ BX
	SUBQ  $88, SP // ten words, and one that keeps the stack aligned
	MOVQ  DI, BX

	MOVQ  (Frame_Scope+Scope_Argument)(BX), DI
	MOVQ  (Frame_Scope+Scope_Enter)(BX), AX
	CALL  AX
	MOVL  AX, Frame_Entered(BX)
	TESTL AX, AX
	JNZ   done

	MOVQ WORD(0)(BX), DI
	MOVQ WORD(1)(BX), SI
	MOVQ WORD(2)(BX), DX
	MOVQ WORD(3)(BX), CX
	MOVQ WORD(4)(BX), R8
	MOVQ WORD(5)(BX), R9
	SPILL_TWO(6)
	SPILL_TWO(8)
	SPILL_TWO(10)
	SPILL_TWO(12)
	SPILL_TWO(14)
	MOVQ Frame_Fn(BX), AX
	CALL AX
	MOVL AX, Frame_Status(BX)

	XORL DI, DI
	MOVQ (Frame_Scope+Scope_Leave)(BX), AX
	CALL AX
	MOVL AX, Frame_Left(BX)

done:
	LEAQ -8(BP), SP
	POPQ BX
	POPQ BP
	RET
