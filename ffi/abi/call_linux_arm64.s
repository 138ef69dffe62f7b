//go:build !symgen_off

#include "go_asm.h"
#include "textflag.h"

#define WORD(n) (Header__size+8*n)

GLOBL ·entry(SB), NOPTR|RODATA, $8
DATA ·entry(SB)/8, $enter<>(SB)

// enter has the AAPCS64 calling convention, and gets a frame in R0.
TEXT enter<>(SB), NOSPLIT|NOFRAME, $0
	STP.W (R29, R30), -32(RSP)
	MOVD  RSP, R29
	MOVD  R19, 16(R29)
	MOVD  R0, R9
	MOVD  Header_Result(R9), R19

	MOVD Header_Count(R9), R10
	SUBS $8, R10
	BLE  floats
	SUB  R10<<3, R29, R11
	AND  $~15, R11
	MOVD R11, RSP
	ADD  $WORD(8), R9, R12

spill:
	MOVD.P 8(R12), R13
	MOVD.P R13, 8(R11)
	SUBS   $1, R10
	BNE    spill

floats:
	MOVD  Header_Floats(R9), R10
	CBZ   R10, words
	FLDPD 0(R10), (F0, F1)
	FLDPD 16(R10), (F2, F3)
	FLDPD 32(R10), (F4, F5)
	FLDPD 48(R10), (F6, F7)

words:
	LDP  WORD(0)(R9), (R0, R1)
	LDP  WORD(2)(R9), (R2, R3)
	LDP  WORD(4)(R9), (R4, R5)
	LDP  WORD(6)(R9), (R6, R7)
	MOVD Header_Indirect(R9), R8
	MOVD Header_Fn(R9), R10
	CALL (R10)

	CBZ   R19, done
	STP   (R0, R1), Result_Words(R19)
	FSTPD (F0, F1), Result_Floats(R19)
	FSTPD (F2, F3), (Result_Floats+16)(R19)

done:
	MOVD  16(R29), R19
	MOVD  R29, RSP
	LDP.P 32(RSP), (R29, R30)
	RET
