//go:build !symgen_off

#include "go_asm.h"
#include "textflag.h"

#define WORD(n) (Header__size+8*n)

GLOBL ·entry(SB), NOPTR|RODATA, $8
DATA ·entry(SB)/8, $enter<>(SB)

// enter has the System V calling convention, and gets a frame in DI.
TEXT enter<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ BP
	MOVQ  SP, BP
	PUSHQ BX
	MOVQ  DI, R10
	MOVQ  Header_Result(R10), BX

	// Make room for every word, though six need none, aligned for the strictest struct that is passed by value.
	MOVQ Header_Count(R10), CX
	MOVQ CX, AX
	SHLQ $3, AX
	SUBQ AX, SP
	ANDQ $~63, SP
	SUBQ $6, CX
	JLE  floats

spill:
	MOVQ WORD(5)(R10)(CX*8), AX
	MOVQ AX, -8(SP)(CX*8)
	DECQ CX
	JNZ  spill

floats:
	MOVQ  Header_Floats(R10), AX
	TESTQ AX, AX
	JZ    words
	MOVQ  0(AX), X0
	MOVQ  8(AX), X1
	MOVQ  16(AX), X2
	MOVQ  24(AX), X3
	MOVQ  32(AX), X4
	MOVQ  40(AX), X5
	MOVQ  48(AX), X6
	MOVQ  56(AX), X7

words:
	MOVQ WORD(0)(R10), DI
	MOVQ WORD(1)(R10), SI
	MOVQ WORD(2)(R10), DX
	MOVQ WORD(3)(R10), CX
	MOVQ WORD(4)(R10), R8
	MOVQ WORD(5)(R10), R9
	MOVQ Header_Fn(R10), R11
	CALL R11

	TESTQ BX, BX
	JZ    done
	MOVQ  AX, Result_Words(BX)
	MOVQ  DX, (Result_Words+8)(BX)
	MOVQ  X0, Result_Floats(BX)
	MOVQ  X1, (Result_Floats+8)(BX)

done:
	LEAQ -8(BP), SP
	POPQ BX
	POPQ BP
	RET
