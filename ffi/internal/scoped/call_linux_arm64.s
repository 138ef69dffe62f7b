//go:build !symgen_off

#include "go_asm.h"
#include "textflag.h"

GLOBL ·entry(SB), NOPTR|RODATA, $8
DATA ·entry(SB)/8, $enter<>(SB)

// enter has the AAPCS64 calling convention, and gets a frame in R0.
TEXT enter<>(SB), NOSPLIT|NOFRAME, $0
	STP.W (R29, R30), -32(RSP)
	MOVD  RSP, R29
	STP   (R19, R20), 16(R29)
	MOVD  Frame_Scope(R0), R19
	MOVD  Frame_Fn(R0), R20

	// The words wait on C's stack. With the first eight taken off, the rest are where C wants them.
	MOVD Frame_Words(R0), R12
	MOVD Frame_Count(R0), R10
	SUB  R10<<3, R29, R11
	SUB  $64, R11
	AND  $~15, R11
	MOVD R11, RSP
	CBZ  R10, begin

copy:
	MOVD.P 8(R12), R13
	MOVD.P R13, 8(R11)
	SUBS   $1, R10
	BNE    copy

begin:
	MOVD  Scope_Argument(R19), R0
	MOVD  Scope_Enter(R19), R10
	CALL  (R10)
	CBNZW R0, refused

	MOVD  RSP, R11
	LDP.P 16(R11), (R0, R1)
	LDP.P 16(R11), (R2, R3)
	LDP.P 16(R11), (R4, R5)
	LDP.P 16(R11), (R6, R7)
	MOVD  R11, RSP
	CALL  (R20)
	MOVD  $const_NotEntered, R10
	CMPW  R10, R0
	CINC  EQ, R0, R20

	MOVD ZR, R0
	MOVD Scope_Leave(R19), R10
	CALL (R10)
	CBZW R0, done
	MOVD Scope_Stranded(R19), R10
	CALL (R10)
	B    done

refused:
	MOVD $const_NotEntered, R20

done:
	MOVD  R20, R0
	LDP   16(R29), (R19, R20)
	MOVD  R29, RSP
	LDP.P 32(RSP), (R29, R30)
	RET
