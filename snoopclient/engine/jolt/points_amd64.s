#include "go_asm.h"
#include "textflag.h"

#define YZX $0xc9
#define ZXY $0xd2
#define UNORDERED $3

// A rotation is kept as the three wrapped diagonals of its matrix, which multiply v, v.zxy and v.yzx.
#define MAIN  X8
#define LOWER X9
#define UPPER X10

#define NORMAL_IN_A X11
#define NORMAL_IN_B X12
#define NORMAL_XY   X13
#define NORMAL_Z    X14
#define NORMAL_YZ   X14 // once NORMAL_Z has been used
#define NANS        X15
#define CENTER_XY   X5
#define CENTER_Z    X6
#define APART       X7

// The bodies of a later manifold are fetched, and the part of the store that the next call will want.
#define MANIFOLDS_AHEAD 6
#define STORE_AHEAD (-const_storePiece)

// A body's centre may lie on the cache line before its rotation's.
#define FETCH_BODIES(offset, base) \
	MOVQ       manifoldOffsets_center(DX), CX; \
	MOVQ       (offset+manifold_a)(base), AX;  \
	MOVQ       (offset+manifold_b)(base), BX;  \
	PREFETCHT0 (AX)(CX*1);                     \
	PREFETCHT0 (BX)(CX*1);                     \
	PREFETCHT0 15(AX)(R12*1);                  \
	PREFETCHT0 15(BX)(R12*1)

DATA ones<>+0(SB)/8, $0x3f8000003f800000
DATA ones<>+8(SB)/8, $0x3f8000003f800000
GLOBL ones<>(SB), RODATA|NOPTR, $16

DATA known<>+0(SB)/8, $1
GLOBL known<>(SB), RODATA|NOPTR, $8

// ROTATION has q in X1, q.yzx in X2, q.zxy in X3, and 2 w in X4.
#define ROTATION(body) \
	MOVUPS (body)(R12*1), X1; \
	PSHUFD YZX, X1, X2;       \
	PSHUFD ZXY, X1, X3;       \
	PSHUFD $0xff, X1, X4;     \
	ADDPS  X4, X4;            \
	ADDPS  X1, X1;            \
	MOVAPS X1, LOWER;         \
	MULPS  X3, LOWER;         \
	MOVAPS X1, UPPER;         \
	MULPS  X2, UPPER;         \
	MOVAPS X4, X1;            \
	MULPS  X2, X1;            \
	MULPS  X3, X4;            \
	ADDPS  X1, LOWER;         \
	SUBPS  X4, UPPER;         \
	MULPS  X2, X2;            \
	MULPS  X3, X3;            \
	ADDPS  X3, X2;            \
	ADDPS  X2, X2;            \
	MOVUPS ones<>(SB), MAIN;  \
	SUBPS  X2, MAIN

#define TURN(v) \
	PSHUFD ZXY, v, X1; \
	PSHUFD YZX, v, X2; \
	MULPS  MAIN, v;    \
	MULPS  LOWER, X1;  \
	MULPS  UPPER, X2;  \
	ADDPS  X1, v;      \
	ADDPS  X2, v

// TURN_BACK takes v into a body's space, as v - w t + q × t, where t is 2 q × v.
#define TURN_BACK(v, body) \
	MOVUPS (body)(R12*1), X1; \
	PSHUFD YZX, X1, X2;       \
	PSHUFD ZXY, X1, X3;       \
	PSHUFD $0xff, X1, X1;     \
	CROSS(v, X4);             \
	ADDPS  X4, X4;            \
	MULPS  X4, X1;            \
	SUBPS  X1, v;             \
	CROSS(X4, X1);            \
	ADDPS  X1, v

#define CROSS(v, to) \
	PSHUFD ZXY, v, to; \
	PSHUFD YZX, v, X7; \
	MULPS  X2, to;     \
	MULPS  X3, X7;     \
	SUBPS  X7, to

#define WIDEN(v, xy, z) \
	CVTPS2PD v, xy; \
	MOVHLPS  v, v;  \
	CVTPS2PD v, z

// func placePointsSSE(to *world.Contact, manifolds []manifold, at *manifoldOffsets) bool
TEXT ·placePointsSSE(SB), NOSPLIT, $0-41
	MOVQ  to+0(FP), DI
	MOVQ  manifolds_base+8(FP), R11
	MOVQ  manifolds_len+16(FP), R13
	MOVQ  at+32(FP), DX
	MOVQ  manifoldOffsets_rotation(DX), R12
	MOVQ  manifoldOffsets_onA(DX), R8
	MOVQ  manifoldOffsets_onB(DX), R9
	MOVQ  manifoldOffsets_impulse(DX), R10
	XORPS NANS, NANS
	CMPQ  R13, $MANIFOLDS_AHEAD
	JL    nextManifold
	LEAQ  ((MANIFOLDS_AHEAD-1)*manifold__size)(R11), SI

first:
	FETCH_BODIES(0, SI)
	SUBQ $manifold__size, SI
	CMPQ SI, R11
	JA   first
	JMP  nextManifold

manifold:
	CMPQ R13, $MANIFOLDS_AHEAD
	JL   fetched
	FETCH_BODIES(MANIFOLDS_AHEAD*manifold__size, R11)

fetched:
	MOVQ       manifold_entry(R11), SI
	MOVQ       manifold_a(R11), AX
	MOVQ       manifold_b(R11), BX
	PREFETCHT0 (STORE_AHEAD-32)(SI)

	// Jolt's normal is in B's space, and points from A to B. Ours points the other way.
	MOVQ    manifoldOffsets_normal(DX), CX
	MOVSD   (SI)(CX*1), X0
	MOVSS   8(SI)(CX*1), X1
	MOVLHPS X1, X0
	XORPS   NORMAL_IN_B, NORMAL_IN_B
	SUBPS   X0, NORMAL_IN_B
	MOVAPS  NORMAL_IN_B, X0
	ROTATION(BX)
	TURN(X0)
	MOVAPS  X0, NORMAL_IN_A
	WIDEN(X0, NORMAL_XY, NORMAL_Z)
	TURN_BACK(NORMAL_IN_A, AX)

	MOVQ     manifoldOffsets_center(DX), CX
	CMPQ     manifoldOffsets_precision(DX), $8
	JEQ      doubles
	CVTPS2PD (BX)(CX*1), CENTER_XY
	MOVSS    8(BX)(CX*1), CENTER_Z
	CVTSS2SD CENTER_Z, CENTER_Z
	CVTPS2PD (AX)(CX*1), X0
	MOVSS    8(AX)(CX*1), X2
	CVTSS2SD X2, X2

centers:
	// A depth is how far apart the centres are along the normal, and the points along it in their own spaces.
	MOVAPD  CENTER_XY, X1
	MOVAPD  CENTER_Z, APART
	SUBPD   X0, X1
	SUBSD   X2, APART
	MULPD   NORMAL_XY, X1
	MULSD   NORMAL_Z, APART
	ADDSD   X1, APART
	MOVHLPS X1, X1
	ADDSD   X1, APART

	MOVAPD NORMAL_XY, X4
	SHUFPD $1, NORMAL_Z, X4
	MOVAPD X4, NORMAL_YZ
	MOVQ   manifold_count(R11), CX
	JMP    nextPoint

doubles:
	MOVUPD (BX)(CX*1), CENTER_XY
	MOVSD  16(BX)(CX*1), CENTER_Z
	MOVUPD (AX)(CX*1), X0
	MOVSD  16(AX)(CX*1), X2
	JMP    centers

point:
	PREFETCHT0 (STORE_AHEAD+32)(SI)
	MOVUPS     (SI)(R9*1), X0
	MOVUPS     (SI)(R8*1), X1
	MOVAPS     X0, X4
	MULPS      NORMAL_IN_B, X4
	MULPS      NORMAL_IN_A, X1
	SUBPS      X1, X4
	PSHUFD     YZX, X4, X2
	PSHUFD     ZXY, X4, X3
	ADDSS      X2, X4
	ADDSS      X3, X4
	CVTSS2SD   X4, X4
	ADDSD      APART, X4
	MOVHPS     known<>(SB), X4

	TURN(X0)
	WIDEN(X0, X1, X2)
	ADDPD    CENTER_XY, X1
	ADDSD    CENTER_Z, X2
	MOVLHPS  NORMAL_XY, X2
	MOVSS    (SI)(R10*1), X0
	CVTSS2SD X0, X0
	CMPSD    X0, NANS, UNORDERED // all bits set is a NaN too, so it stays
	MOVHPS   known<>(SB), X0
	MOVUPS   manifold_ids(R11), X3

	MOVNTPS X3, (DI)
	MOVNTPS X1, 16(DI)
	MOVNTPS X2, 32(DI)
	MOVNTPS NORMAL_YZ, 48(DI)
	MOVNTPS X4, 64(DI)
	MOVNTPS X0, 80(DI)

	ADDQ manifoldOffsets_pointSize(DX), SI
	ADDQ $96, DI

nextPoint:
	DECQ CX
	JGE  point
	ADDQ $manifold__size, R11

nextManifold:
	DECQ  R13
	JGE   manifold
	MOVQ  NANS, AX
	TESTQ AX, AX
	SETEQ ret+40(FP)
	RET
