#include "go_asm.h"
#include "textflag.h"

#define UNORDERED $3
#define NANS X7

// Bodies mostly lie back to back, both the game's and ours, so those that come later are fetched meanwhile.
#define BODIES_AHEAD 2560

#define FETCH_256(offset, base) \
	PREFETCHT0 (offset)(base);     \
	PREFETCHT0 (offset+64)(base);  \
	PREFETCHT0 (offset+128)(base); \
	PREFETCHT0 (offset+192)(base)

// VECTOR leaves its third and fourth lanes in X0. All bits set is a NaN too, so NANS keeps what it finds.
#define VECTOR(from, to) \
	MOVQ     from(DX), CX;           \
	MOVUPS   (SI)(CX*1), X1;         \
	CMPPS    X1, NANS, UNORDERED;    \
	CVTPS2PD 8(SI)(CX*1), X0;        \
	CVTPS2PD X1, X1;                 \
	MOVUPD   X1, (to)(DI);           \
	MOVSD    X0, (to+16)(DI)

// func copyState(to *world.Body, motion []byte, at *stateOffsets)
TEXT ·copyState(SB), NOSPLIT, $0-40
	MOVQ  to+0(FP), DI
	MOVQ  at+32(FP), DX
	MOVQ  const_bodyRawData(DI), SI
	XORPS NANS, NANS
	FETCH_256(BODIES_AHEAD, DI)
	FETCH_256(BODIES_AHEAD, SI)
	PREFETCHT0 (BODIES_AHEAD+256)(SI)
	CMPQ  stateOffsets_precision(DX), $8
	JEQ   doubles
	VECTOR(stateOffsets_position, const_bodyPosition)

placed:
	VECTOR(stateOffsets_rotation, const_bodyRotation+const_quatV)
	MOVHPD X0, (const_bodyRotation+const_quatW)(DI)
	VECTOR(stateOffsets_min, const_bodyMin)
	VECTOR(stateOffsets_max, const_bodyMax)
	MOVB   $1, const_bodyBounded(DI)
	MOVQ   motion_base+8(FP), SI
	TESTQ  SI, SI
	JZ     copied
	VECTOR(stateOffsets_velocity, const_bodyVelocity)
	VECTOR(stateOffsets_spin, const_bodySpin)
	MOVQ   stateOffsets_activeIndex(DX), CX
	CMPL   (SI)(CX*1), $const_invalidIndex
	SETEQ  const_bodyAsleep(DI)

copied:
	MOVMSKPS NANS, AX
	TESTL    AX, AX
	JNZ      portably
	RET

portably:
	JMP ·copyStatePortably(SB)

doubles:
	MOVQ   stateOffsets_position(DX), CX
	MOVUPD (SI)(CX*1), X1
	MOVSD  16(SI)(CX*1), X0
	MOVUPD X1, const_bodyPosition(DI)
	MOVSD  X0, (const_bodyPosition+16)(DI)
	JMP    placed
