#include "go_asm.h"
#include "textflag.h"

#define YZX $0xc9
#define ZXY $0xd2

// A rotation is kept in three registers: its vector in two orders, and its w in every lane.
#define Q_YZX X8
#define Q_ZXY X9
#define Q_W   X10

#define NORMAL_IN_A X11
#define NORMAL_IN_B X12
#define NORMAL_XY   X13
#define NORMAL_Z    X14
#define NORMAL_YZ   X14 // once NORMAL_Z has been used
#define KNOWN       X15
#define CENTER_XY   X5
#define CENTER_Z    X6
#define APART       X7

#define ROTATION(body) \
	MOVUPS placement_rotation(body), Q_W; \
	PSHUFD YZX, Q_W, Q_YZX;               \
	PSHUFD ZXY, Q_W, Q_ZXY;               \
	PSHUFD $0xff, Q_W, Q_W

// VECTOR loads three floats of the entry, and a zero.
#define VECTOR(offset, to) \
	MOVSD   (SI)(offset*1), to;  \
	MOVSS   8(SI)(offset*1), X3; \
	MOVLHPS X3, to

#define CROSS(v, to) \
	PSHUFD ZXY, v, to; \
	PSHUFD YZX, v, X3; \
	MULPS  Q_YZX, to;  \
	MULPS  Q_ZXY, X3;  \
	SUBPS  X3, to

// TURN adds w t + q × t to v, where t is 2 q × v. With SUBPS for sign, it turns the other way.
#define TURN(v, sign) \
	CROSS(v, X1);  \
	ADDPS X1, X1;  \
	CROSS(X1, X2); \
	MULPS Q_W, X1; \
	sign  X1, v;   \
	ADDPS X2, v

#define WIDEN(v, xy, z) \
	CVTPS2PD v, xy; \
	MOVHLPS  v, v;  \
	CVTPS2PD v, z

// func placePoints(to []world.Contact, entry []byte, at *manifoldOffsets, a, b *placement, ids *world.Pair)
TEXT ·placePoints(SB), NOSPLIT, $0-80
	MOVQ to_base+0(FP), DI
	TESTQ $15, DI
	JZ   aligned
	JMP  ·placePointsPortably(SB)

aligned:
	MOVQ to_len+8(FP), CX
	MOVQ entry_base+24(FP), SI
	MOVQ at+48(FP), DX
	MOVQ a+56(FP), AX
	MOVQ b+64(FP), BX
	MOVQ ids+72(FP), R11

	// Jolt's normal is in B's space, and points from A to B. Ours points the other way.
	MOVQ   manifoldOffsets_normal(DX), R8
	VECTOR(R8, X0)
	XORPS  NORMAL_IN_B, NORMAL_IN_B
	SUBPS  X0, NORMAL_IN_B
	MOVAPS NORMAL_IN_B, X0
	ROTATION(BX)
	TURN(X0, ADDPS)
	MOVAPS X0, NORMAL_IN_A
	WIDEN(X0, NORMAL_XY, NORMAL_Z)
	ROTATION(AX)
	TURN(NORMAL_IN_A, SUBPS)
	ROTATION(BX)

	// A depth is how far apart the centres are along the normal, and the points along it in their own spaces.
	MOVUPD placement_center(BX), CENTER_XY
	MOVSD  placement_center+16(BX), CENTER_Z
	MOVUPD placement_center(AX), X0
	MOVAPD CENTER_XY, X1
	MOVAPD CENTER_Z, APART
	SUBPD  X0, X1
	SUBSD  placement_center+16(AX), APART
	MULPD  NORMAL_XY, X1
	MULSD  NORMAL_Z, APART
	ADDSD  X1, APART
	MOVHLPS X1, X1
	ADDSD  X1, APART

	MOVAPD NORMAL_XY, X4
	SHUFPD $1, NORMAL_Z, X4
	MOVAPD X4, NORMAL_YZ
	MOVQ   $1, R8
	MOVQ   R8, KNOWN

	MOVQ manifoldOffsets_onA(DX), R8
	MOVQ manifoldOffsets_onB(DX), R9
	MOVQ manifoldOffsets_impulse(DX), R10
	JMP  next

point:
	VECTOR(R9, X0)
	VECTOR(R8, X4)
	MOVAPS   X0, X1
	MULPS    NORMAL_IN_B, X1
	MULPS    NORMAL_IN_A, X4
	SUBPS    X4, X1
	PSHUFD   YZX, X1, X2
	PSHUFD   ZXY, X1, X3
	ADDSS    X2, X1
	ADDSS    X3, X1
	CVTSS2SD X1, X1
	ADDSD    APART, X1
	MOVLHPS  KNOWN, X1
	MOVAPS   X1, X4

	TURN(X0, ADDPS)
	WIDEN(X0, X1, X2)
	ADDPD    CENTER_XY, X1
	ADDSD    CENTER_Z, X2
	MOVLHPS  NORMAL_XY, X2
	MOVSS    (SI)(R10*1), X0
	CVTSS2SD X0, X0
	MOVLHPS  KNOWN, X0
	MOVUPS   (R11), X3

	MOVNTPS X3, (DI)
	MOVNTPS X1, 16(DI)
	MOVNTPS X2, 32(DI)
	MOVNTPS NORMAL_YZ, 48(DI)
	MOVNTPS X4, 64(DI)
	MOVNTPS X0, 80(DI)

	ADDQ manifoldOffsets_pointSize(DX), SI
	ADDQ $96, DI

next:
	DECQ CX
	JGE  point
	RET
