//go:build !purego

// The twins of the plain loops, on vectors of four numbers. Each needs at least four.
// A length that is no multiple of four ends with a vector that overlaps the one before it.

#include "textflag.h"

// The 32 bytes at tails+8·k mask all but the last k lanes.
DATA tails<>+32(SB)/8, $-1
DATA tails<>+40(SB)/8, $-1
DATA tails<>+48(SB)/8, $-1
DATA tails<>+56(SB)/8, $-1
GLOBL tails<>(SB), RODATA|NOPTR, $64

// TAIL takes a length in CX. It leaves there the index of the last vector, and in Y15 a mask of the lanes of that vector
// that a loop over the indices 0, 4, 8 and so on below CX does not reach.
#define TAIL \
	LEAQ    -1(CX), AX; \
	ANDQ    $3, AX; \
	LEAQ    tails<>(SB), DX; \
	VMOVUPD 8(DX)(AX*8), Y15; \
	SUBQ    $4, CX

// EACH runs a step with AX at 0, 4, 8 and so on below CX.
#define EACH(step) \
	XORQ AX, AX; \
	JMP  test; \
loop: \
	step; \
	ADDQ $4, AX; \
test: \
	CMPQ AX, CX; \
	JLT  loop

// REDUCE combines the lanes of Y0 into X0.
#define REDUCE(op) \
	VEXTRACTF128 $1, Y0, X1; \
	op           X1, X0, X0; \
	VPERMILPD    $1, X0, X1; \
	op           X1, X0, X0; \
	VZEROUPPER

// func maxAVX2(x []float64) float64
TEXT ·maxAVX2(SB), NOSPLIT, $0-32
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	SUBQ    $4, CX
	VMOVUPD (SI)(CX*8), Y0

#define MAX_STEP VMAXPD (SI)(AX*8), Y0, Y0
	EACH(MAX_STEP)
	REDUCE(VMAXPD)
	MOVSD X0, ret+24(FP)
	RET

// func sumAVX2(x []float64) float64
TEXT ·sumAVX2(SB), NOSPLIT, $0-32
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	TAIL
	VANDPD (SI)(CX*8), Y15, Y0

#define SUM_STEP VADDPD (SI)(AX*8), Y0, Y0
	EACH(SUM_STEP)
	REDUCE(VADDPD)
	MOVSD X0, ret+24(FP)
	RET

// func dotAVX2(x, y []float64) float64
TEXT ·dotAVX2(SB), NOSPLIT, $0-56
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	MOVQ    y_base+24(FP), DI
	TAIL
	VMOVUPD (SI)(CX*8), Y0
	VMULPD  (DI)(CX*8), Y0, Y0
	VANDPD  Y15, Y0, Y0

#define DOT_STEP \
	VMOVUPD     (SI)(AX*8), Y1; \
	VFMADD231PD (DI)(AX*8), Y1, Y0
	EACH(DOT_STEP)
	REDUCE(VADDPD)
	MOVSD X0, ret+48(FP)
	RET

// func minSumAVX2(x, y []float64) float64
TEXT ·minSumAVX2(SB), NOSPLIT, $0-56
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	MOVQ    y_base+24(FP), DI
	SUBQ    $4, CX
	VMOVUPD (SI)(CX*8), Y0
	VADDPD  (DI)(CX*8), Y0, Y0

#define MIN_SUM_STEP \
	VMOVUPD (SI)(AX*8), Y1; \
	VADDPD  (DI)(AX*8), Y1, Y1; \
	VMINPD  Y1, Y0, Y0
	EACH(MIN_SUM_STEP)
	REDUCE(VMINPD)
	MOVSD X0, ret+48(FP)
	RET

// func scaleAVX2(x []float64, factor float64)
TEXT ·scaleAVX2(SB), NOSPLIT, $0-32
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSD factor+24(FP), Y2
	SUBQ         $4, CX
	VMULPD       (SI)(CX*8), Y2, Y0

#define SCALE_STEP \
	VMULPD  (SI)(AX*8), Y2, Y1; \
	VMOVUPD Y1, (SI)(AX*8)
	EACH(SCALE_STEP)
	VMOVUPD Y0, (SI)(CX*8)
	VZEROUPPER
	RET

// func mulAVX2(dst, x, y []float64)
TEXT ·mulAVX2(SB), NOSPLIT, $0-72
	MOVQ    dst_base+0(FP), BX
	MOVQ    dst_len+8(FP), CX
	MOVQ    x_base+24(FP), SI
	MOVQ    y_base+48(FP), DI
	SUBQ    $4, CX
	VMOVUPD (SI)(CX*8), Y0
	VMULPD  (DI)(CX*8), Y0, Y0

#define MUL_STEP \
	VMOVUPD (SI)(AX*8), Y1; \
	VMULPD  (DI)(AX*8), Y1, Y1; \
	VMOVUPD Y1, (BX)(AX*8)
	EACH(MUL_STEP)
	VMOVUPD Y0, (BX)(CX*8)
	VZEROUPPER
	RET

// Predicates of VCMPPD. The first two hold for NaN, and the others do not.
#define NOT_EQUAL $0x04
#define NOT_AT_MOST $0x16
#define AT_LEAST $0x1d
#define ABOVE $0x1e

// func zeroUpToAVX2(x []float64, limit float64)
TEXT ·zeroUpToAVX2(SB), NOSPLIT, $0-32
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSD limit+24(FP), Y2
	SUBQ         $4, CX

#define ZERO_STEP \
	VMOVUPD (SI)(AX*8), Y0; \
	VCMPPD  NOT_AT_MOST, Y2, Y0, Y1; \
	VANDPD  Y1, Y0, Y0; \
	VMOVUPD Y0, (SI)(AX*8)
	EACH(ZERO_STEP)
	MOVQ CX, AX
	ZERO_STEP
	VZEROUPPER
	RET

// func anyBeyondAVX2(x []float64, limit float64) bool
TEXT ·anyBeyondAVX2(SB), NOSPLIT, $0-33
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSD limit+24(FP), Y2
	VPCMPEQQ     Y0, Y0, Y0
	VPSRLQ       $1, Y0, Y3        // all bits but the sign
	VPSLLQ       $52, Y0, Y4       // -Inf
	VXORPD       Y0, Y0, Y0
	SUBQ         $4, CX

#define BEYOND_STEP \
	VMOVUPD (SI)(AX*8), Y1; \
	VCMPPD  NOT_EQUAL, Y4, Y1, Y5; \
	VANDPD  Y3, Y1, Y1; \
	VCMPPD  NOT_AT_MOST, Y2, Y1, Y1; \
	VANDPD  Y5, Y1, Y1; \
	VORPD   Y1, Y0, Y0
	EACH(BEYOND_STEP)
	MOVQ    CX, AX
	BEYOND_STEP
	VTESTPD Y0, Y0
	SETNE   ret+32(FP)
	VZEROUPPER
	RET

// CONSTANT is the ith of expConstants, whose address is in R8.
#define CONSTANT(i) (32*i)(R8)

// EXP sets Y1 to exp(Y1 - Y14), as 2^k·exp r with |r| ≤ ln2/2. It sums the even and the odd terms of the
// series of exp r side by side. Y2 holds k, Y3 the power of 2, Y4 r, and Y5 its square.
#define EXP \
	VSUBPD       Y14, Y1, Y1; \
	VMOVUPD      Y13, Y3; \
	VFMADD231PD  CONSTANT(1), Y1, Y3; \
	VSUBPD       Y13, Y3, Y2; \
	VPSLLQ       $52, Y3, Y3; \
	VMOVUPD      Y1, Y4; \
	VFNMADD231PD CONSTANT(2), Y2, Y4; \
	VFNMADD231PD CONSTANT(3), Y2, Y4; \
	VMULPD       Y4, Y4, Y5; \
	VMOVUPD      CONSTANT(19), Y6; \
	VMOVUPD      CONSTANT(18), Y7; \
	VFMADD213PD  CONSTANT(17), Y5, Y6; \
	VFMADD213PD  CONSTANT(16), Y5, Y7; \
	VFMADD213PD  CONSTANT(15), Y5, Y6; \
	VFMADD213PD  CONSTANT(14), Y5, Y7; \
	VFMADD213PD  CONSTANT(13), Y5, Y6; \
	VFMADD213PD  CONSTANT(12), Y5, Y7; \
	VFMADD213PD  CONSTANT(11), Y5, Y6; \
	VFMADD213PD  CONSTANT(10), Y5, Y7; \
	VFMADD213PD  CONSTANT(9), Y5, Y6; \
	VFMADD213PD  Y9, Y5, Y7; \
	VFMADD213PD  Y7, Y4, Y6; \
	VFMADD213PD  Y9, Y4, Y6; \
	VPADDQ       Y3, Y6, Y6; \
	VCMPPD       AT_LEAST, Y12, Y1, Y2; \
	VCMPPD       ABOVE, Y11, Y1, Y3; \
	VANDPD       Y2, Y6, Y6; \
	VBLENDVPD    Y3, Y10, Y6, Y1

// func expAVX2(dst, x []float64, shift float64) float64
TEXT ·expAVX2(SB), NOSPLIT, $0-64
	MOVQ         dst_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	VBROADCASTSD shift+48(FP), Y14
	LEAQ         ·expConstants(SB), R8
	VMOVUPD      CONSTANT(0), Y13
	VMOVUPD      CONSTANT(4), Y12
	VMOVUPD      CONSTANT(5), Y11
	VMOVUPD      CONSTANT(6), Y10
	VMOVUPD      CONSTANT(7), Y9
	TAIL
	VMOVUPD      (SI)(CX*8), Y1
	EXP
	VMOVUPD      Y1, Y8
	VANDPD       Y15, Y1, Y0

#define EXP_STEP \
	VMOVUPD (SI)(AX*8), Y1; \
	EXP; \
	VMOVUPD Y1, (DI)(AX*8); \
	VADDPD  Y1, Y0, Y0
	EACH(EXP_STEP)
	VMOVUPD Y8, (DI)(CX*8)
	REDUCE(VADDPD)
	MOVSD   X0, ret+56(FP)
	RET

// ROW folds the row at DX into the four vectors of a block, and moves on to the next row and the next number of x.
#define ROW(fold, a, b, c, d) \
	VBROADCASTSD (AX), Y8; \
	fold((DX), a); \
	fold((DX)(R9*8), b); \
	fold((DX)(R10*8), c); \
	fold((DX)(R11*8), d); \
	ADDQ         $8, AX; \
	ADDQ         R8, DX

// VEC_MAT folds the rows of the matrix at BX, whose stride in bytes is R8, into the CX numbers at DI. The R12 numbers
// of x are at SI. It takes up to 16 columns at a time, as four vectors at 0, R9, R10 and R11, which overlap if there are
// fewer. A block never leaves fewer than four columns for the next. Alternate rows go to Y0-Y3, and to Y4-Y7, which
// start as Y14.
#define VEC_MAT(fold, join) \
block: \
	MOVQ    CX, R13; \
	CMPQ    CX, $16; \
	JLE     sized; \
	MOVQ    $16, R13; \
	CMPQ    CX, $20; \
	JGE     sized; \
	MOVQ    $12, R13; \
sized: \
	LEAQ    -4(R13), R11; \
	MOVQ    $4, R9; \
	CMPQ    R9, R11; \
	CMOVQGT R11, R9; \
	MOVQ    $8, R10; \
	CMPQ    R10, R11; \
	CMOVQGT R11, R10; \
	VMOVUPD (DI), Y0; \
	VMOVUPD (DI)(R9*8), Y1; \
	VMOVUPD (DI)(R10*8), Y2; \
	VMOVUPD (DI)(R11*8), Y3; \
	VMOVUPD Y14, Y4; \
	VMOVUPD Y14, Y5; \
	VMOVUPD Y14, Y6; \
	VMOVUPD Y14, Y7; \
	MOVQ    SI, AX; \
	MOVQ    BX, DX; \
	MOVQ    R12, R14; \
	JMP     more; \
pair: \
	ROW(fold, Y0, Y1, Y2, Y3); \
	ROW(fold, Y4, Y5, Y6, Y7); \
more: \
	SUBQ    $2, R14; \
	JGE     pair; \
	TESTQ   $1, R14; \
	JEQ     store; \
	ROW(fold, Y0, Y1, Y2, Y3); \
store: \
	join    Y4, Y0, Y0; \
	join    Y5, Y1, Y1; \
	join    Y6, Y2, Y2; \
	join    Y7, Y3, Y3; \
	VMOVUPD Y0, (DI); \
	VMOVUPD Y1, (DI)(R9*8); \
	VMOVUPD Y2, (DI)(R10*8); \
	VMOVUPD Y3, (DI)(R11*8); \
	LEAQ    (DI)(R13*8), DI; \
	LEAQ    (BX)(R13*8), BX; \
	SUBQ    R13, CX; \
	JGT     block; \
	VZEROUPPER

#define ADD_PRODUCT(m, sum) VFMADD231PD m, Y8, sum

#define LEAST_DIFFERENCE(m, least) \
	VSUBPD m, Y8, Y9; \
	VMINPD Y9, least, least

// func addVecMatAVX2(dst, x, m []float64, stride int)
TEXT ·addVecMatAVX2(SB), NOSPLIT, $0-80
	MOVQ   dst_base+0(FP), DI
	MOVQ   dst_len+8(FP), CX
	MOVQ   x_base+24(FP), SI
	MOVQ   x_len+32(FP), R12
	MOVQ   m_base+48(FP), BX
	MOVQ   stride+72(FP), R8
	SHLQ   $3, R8
	VXORPD Y14, Y14, Y14
	VEC_MAT(ADD_PRODUCT, VADDPD)
	RET

// func relaxAVX2(dst, x, m []float64, stride int)
TEXT ·relaxAVX2(SB), NOSPLIT, $0-80
	MOVQ    dst_base+0(FP), DI
	MOVQ    dst_len+8(FP), CX
	MOVQ    x_base+24(FP), SI
	MOVQ    x_len+32(FP), R12
	MOVQ    m_base+48(FP), BX
	MOVQ    stride+72(FP), R8
	SHLQ    $3, R8
	LEAQ    ·expConstants(SB), AX
	VMOVUPD (32*6)(AX), Y14       // +Inf
	VEC_MAT(LEAST_DIFFERENCE, VMINPD)
	RET

// func matVecAVX2(dst, m, x []float64, stride int)
// It takes four rows at a time, at R9 to R12. R13 is the first of them, and R14 the first of the last four.
TEXT ·matVecAVX2(SB), NOSPLIT, $0-80
	MOVQ    dst_base+0(FP), DI
	MOVQ    dst_len+8(FP), R14
	MOVQ    m_base+24(FP), BX
	MOVQ    x_base+48(FP), SI
	MOVQ    x_len+56(FP), CX
	MOVQ    stride+72(FP), R8
	SHLQ    $3, R8
	SUBQ    $4, R14
	TAIL
	VMOVUPD (SI)(CX*8), Y14
	XORQ    R13, R13

#define LAST_PRODUCT(row, sum) \
	VMULPD (row)(CX*8), Y14, sum; \
	VANDPD Y15, sum, sum

#define MAT_VEC_STEP \
	VMOVUPD     (SI)(AX*8), Y8; \
	VFMADD231PD (R9)(AX*8), Y8, Y0; \
	VFMADD231PD (R10)(AX*8), Y8, Y1; \
	VFMADD231PD (R11)(AX*8), Y8, Y2; \
	VFMADD231PD (R12)(AX*8), Y8, Y3

rows:
	CMPQ       R13, R14
	CMOVQGT    R14, R13
	MOVQ       R13, R9
	IMULQ      R8, R9
	ADDQ       BX, R9
	LEAQ       (R9)(R8*1), R10
	LEAQ       (R9)(R8*2), R11
	LEAQ       (R10)(R8*2), R12
	LAST_PRODUCT(R9, Y0)
	LAST_PRODUCT(R10, Y1)
	LAST_PRODUCT(R11, Y2)
	LAST_PRODUCT(R12, Y3)
	EACH(MAT_VEC_STEP)
	VHADDPD    Y1, Y0, Y0
	VHADDPD    Y3, Y2, Y2
	VPERM2F128 $0x21, Y2, Y0, Y1
	VBLENDPD   $0x0c, Y2, Y0, Y0
	VADDPD     Y1, Y0, Y0
	VMOVUPD    Y0, (DI)(R13*8)
	CMPQ       R13, R14
	LEAQ       4(R13), R13
	JLT        rows
	VZEROUPPER
	RET
