#include "go_asm.h"
#include "textflag.h"

#define KNOWN X14
#define NANS  X13
#define UNORDERED $3

// func widen(to []contact, items []byte, ends *[contactPiece]world.Pair, at *floatContact) bool
TEXT ·widen(SB), NOSPLIT, $0-65
	MOVQ  to_base+0(FP), DI
	TESTQ $15, DI
	JZ    aligned
	JMP   ·widenPortably(SB)

aligned:
	MOVQ   to_len+8(FP), CX
	MOVQ   items_base+24(FP), SI
	MOVQ   ends+48(FP), BX
	MOVQ   at+56(FP), AX
	MOVQ   floatContact_position(AX), R8
	MOVQ   floatContact_normal(AX), R9
	MOVQ   floatContact_depth(AX), R10
	MOVQ   floatContact_impulse(AX), R11
	MOVQ   floatContact_size(AX), DX
	IMUL3Q $const_contactPiece, DX, R12
	MOVQ   $1, AX
	MOVQ   AX, KNOWN
	MOVLHPS KNOWN, KNOWN
	XORPS  NANS, NANS
	JMP    next

contact:
	PREFETCHNTA (SI)(R12*1)
	PREFETCHNTA 64(SI)(R12*1)
	MOVUPS   (BX), X5
	CVTPS2PD (SI)(R8*1), X0
	MOVSS    8(SI)(R8*1), X1
	MOVSS    (SI)(R9*1), X2
	UNPCKLPS X2, X1
	CVTPS2PD X1, X1
	CVTPS2PD 4(SI)(R9*1), X2
	MOVSS    (SI)(R10*1), X3
	MOVSS    (SI)(R11*1), X4
	UNPCKLPS X4, X3
	CVTPS2PD X3, X3
	MOVAPS   X3, X4
	MOVAPS   X3, X6
	UNPCKLPD KNOWN, X3
	UNPCKHPD KNOWN, X4

	MOVNTPS X5, (DI)
	MOVNTPS X0, 16(DI)
	MOVNTPS X1, 32(DI)
	MOVNTPS X2, 48(DI)
	MOVNTPS X3, 64(DI)
	MOVNTPS X4, 80(DI)

	CMPPD X1, X0, UNORDERED
	CMPPD X2, X6, UNORDERED
	ORPD  X0, NANS
	ORPD  X6, NANS
	ADDQ  DX, SI
	ADDQ  $16, BX
	ADDQ  $96, DI

next:
	DECQ     CX
	JGE      contact
	MOVMSKPD NANS, AX
	TESTL    AX, AX
	SETEQ    ret+64(FP)
	RET
