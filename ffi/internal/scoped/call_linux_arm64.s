//go:build !symgen_off

#include "go_asm.h"
#include "textflag.h"

#define WORD(n) (Frame_Words+8*n)
#define SPILL_TWO(n) LDP WORD(n)(R19), (R10, R11); STP (R10, R11), (8*n-64)(RSP)

GLOBL ·entry(SB), NOPTR|RODATA, $8
DATA ·entry(SB)/8, $enter<>(SB)

// enter has the AAPCS64 calling convention, and gets a frame in R0.
TEXT enter<>(SB), NOSPLIT|NOFRAME, $0
	STP.W (R29, R30), -32(RSP)
	MOVD  RSP, R29
	MOVD  R19, 16(R29)
	MOVD  R0, R19
	SUB   $64, R29, R11
	MOVD  R11, RSP

	MOVD  (Frame_Scope+Scope_Argument)(R19), R0
	MOVD  (Frame_Scope+Scope_Enter)(R19), R10
	CALL  (R10)
	MOVW  R0, Frame_Entered(R19)
	CBNZW R0, done

	LDP  WORD(0)(R19), (R0, R1)
	LDP  WORD(2)(R19), (R2, R3)
	LDP  WORD(4)(R19), (R4, R5)
	LDP  WORD(6)(R19), (R6, R7)
	SPILL_TWO(8)
	SPILL_TWO(10)
	SPILL_TWO(12)
	SPILL_TWO(14)
	MOVD Frame_Fn(R19), R10
	CALL (R10)
	MOVW R0, Frame_Status(R19)

	MOVD ZR, R0
	MOVD (Frame_Scope+Scope_Leave)(R19), R10
	CALL (R10)
	MOVW R0, Frame_Left(R19)

done:
	MOVD  16(R29), R19
	MOVD  R29, RSP
	LDP.P 32(RSP), (R29, R30)
	RET
