#include "go_asm.h"
#include "textflag.h"

// func add(f *Fields, digest uint64, object []byte) uint64
TEXT ·add(SB), NOSPLIT, $0-48
	MOVQ f+0(FP), AX
	MOVQ (Fields_blocks+8)(AX), CX
	MOVQ object_len+24(FP), DX
	CMPQ DX, Fields_size(AX)
	JL   portably
	CMPB ·hasAES(SB), $0
	JEQ  portably
	DECQ CX
	JL   portably
	MOVQ Fields_blocks(AX), AX
	MOVQ object_base+16(FP), SI
	MOVQ digest+8(FP), X0

	// Each block is the key of one round, and two more spread the last over every byte.
block:
	MOVQ   block_at(AX), DX
	MOVOU  block_mask(AX), X2
	MOVOU  (SI)(DX*1), X1
	PAND   X2, X1
	AESENC X1, X0
	ADDQ   $block__size, AX
	DECQ   CX
	JGE    block
	AESENC X2, X0
	AESENC X2, X0
	MOVQ   X0, ret+40(FP)
	RET

portably:
	JMP ·addPortably(SB)
