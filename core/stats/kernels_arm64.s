// NEON twins of the kernels in kernels.go, which says what each computes.

#include "textflag.h"

// Go's assembler lacks these two: MLA Vd.4S, Vn.4S, Vm.4S and FMUL Vd.2D, Vn.2D, Vm.2D.
#define MLA_S4(m, n, d) WORD $(0x4EA09400 | (m)<<16 | (n)<<5 | (d))
#define FMUL_D2(m, n, d) WORD $(0x6E60DC00 | (m)<<16 | (n)<<5 | (d))

// Lane i holds 1 << i.
DATA laneBits<>+0(SB)/8, $0x0008000400020001
DATA laneBits<>+8(SB)/8, $0x0080004000200010
DATA laneBits<>+16(SB)/8, $0x0800040002000100
DATA laneBits<>+24(SB)/8, $0x8000400020001000
GLOBL laneBits<>(SB), RODATA|NOPTR, $32

// The length of cell is a multiple of 8.
TEXT ·foldColumn(SB), NOSPLIT, $0-52
	MOVD  cell_base+0(FP), R0
	MOVD  cell_len+8(FP), R1
	MOVD  codes_base+24(FP), R2
	MOVWU levels+48(FP), R3
	VDUP  R3, V0.S4
	CBZ   R1, done

next:
	VLD1.P 8(R2), [V1.B8]
	VLD1   (R0), [V4.S4, V5.S4]
	VUXTL  V1.B8, V1.H8
	VUXTL  V1.H4, V2.S4
	VUXTL2 V1.H8, V3.S4
	MLA_S4(0, 4, 2)
	MLA_S4(0, 5, 3)
	VST1.P [V2.S4, V3.S4], 32(R0)
	SUBS   $8, R1
	BNE    next

done:
	RET

TEXT ·accumulate(SB), NOSPLIT, $0-104
	MOVD counts_base+0(FP), R0
	MOVD oneHot_base+24(FP), R1
	MOVD blocks+48(FP), R2
	MOVD cell_base+56(FP), R3
	MOVD rows_base+80(FP), R4
	MOVD rows_len+88(FP), R5
	MOVD $laneBits<>(SB), R6
	VLD1 (R6), [V0.H8, V1.H8]
	CBZ  R5, done

row:
	LDPW.P 8(R4), (R6, R7)  // the row and its weight
	VDUP   R7, V2.H8
	MOVWU  (R3)(R6<<2), R8
	MUL    R2, R6
	MUL    R2, R8
	ADD    R6<<1, R1, R6
	ADD    R8<<5, R0, R8
	MOVD   R2, R9

block:
	VLD1R.P 2(R6), [V3.H8]
	VLD1    (R8), [V6.H8, V7.H8]
	VCMTST  V0.H8, V3.H8, V4.H8
	VCMTST  V1.H8, V3.H8, V5.H8
	VAND    V2.B16, V4.B16, V4.B16
	VAND    V2.B16, V5.B16, V5.B16
	VADD    V4.H8, V6.H8, V6.H8
	VADD    V5.H8, V7.H8, V7.H8
	VST1.P  [V6.H8, V7.H8], 32(R8)
	SUBS    $1, R9
	BNE     block
	SUBS    $1, R5
	BNE     row

done:
	RET

// Adds factor times the 8 numbers in V16 to V19.
#define ADD_SCALED(factor, a, b, c, d) \
	VFMLA V16.D2, factor.D2, a.D2; \
	VFMLA V17.D2, factor.D2, b.D2; \
	VFMLA V18.D2, factor.D2, c.D2; \
	VFMLA V19.D2, factor.D2, d.D2

// There is at least one row.
TEXT ·multiplyTile(SB), NOSPLIT, $0-88
	MOVD tile_base+0(FP), R0
	MOVD stride+24(FP), R7
	MOVD a_base+32(FP), R4
	MOVD b_base+56(FP), R5
	MOVD rows+80(FP), R6
	ADD  R7<<3, R0, R1
	ADD  R7<<3, R1, R2
	ADD  R7<<3, R2, R3
	VLD1 (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1 (R1), [V4.D2, V5.D2, V6.D2, V7.D2]
	VLD1 (R2), [V8.D2, V9.D2, V10.D2, V11.D2]
	VLD1 (R3), [V12.D2, V13.D2, V14.D2, V15.D2]

next:
	VLD1.P 64(R5), [V16.D2, V17.D2, V18.D2, V19.D2]
	VLD4R  (R4), [V20.D2, V21.D2, V22.D2, V23.D2]
	ADD_SCALED(V20, V0, V1, V2, V3)
	ADD_SCALED(V21, V4, V5, V6, V7)
	ADD_SCALED(V22, V8, V9, V10, V11)
	ADD_SCALED(V23, V12, V13, V14, V15)
	ADD    $64, R4
	SUBS   $1, R6
	BNE    next
	VST1   [V0.D2, V1.D2, V2.D2, V3.D2], (R0)
	VST1   [V4.D2, V5.D2, V6.D2, V7.D2], (R1)
	VST1   [V8.D2, V9.D2, V10.D2, V11.D2], (R2)
	VST1   [V12.D2, V13.D2, V14.D2, V15.D2], (R3)
	RET

TEXT ·eliminate(SB), NOSPLIT, $0-72
	MOVD row_base+0(FP), R0
	MOVD row_len+8(FP), R1
	MOVD earlier_base+24(FP), R2
	MOVD count+48(FP), R3
	MOVD pivot+56(FP), R4
	MOVD scale+64(FP), R5
	VDUP R5, V4.D2
	ADD  R4<<3, R2, R4 // the first earlier row's pivot
	LSL  $3, R1, R5    // bytes in a row

columns:
	VLD1 (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	MOVD R2, R6
	MOVD R4, R7
	MOVD R3, R8
	CBZ  R8, store

earlier:
	VLD1.P  (R6)(R5), [V16.D2, V17.D2, V18.D2, V19.D2]
	VLD1R.P (R7)(R5), [V5.D2]
	VFMLS   V16.D2, V5.D2, V0.D2
	VFMLS   V17.D2, V5.D2, V1.D2
	VFMLS   V18.D2, V5.D2, V2.D2
	VFMLS   V19.D2, V5.D2, V3.D2
	SUBS    $1, R8
	BNE     earlier

store:
	FMUL_D2(4, 0, 0)
	FMUL_D2(4, 1, 1)
	FMUL_D2(4, 2, 2)
	FMUL_D2(4, 3, 3)
	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R0)
	ADD    $64, R2
	SUBS   $8, R1
	BGT    columns
	RET

TEXT ·subtractSquares(SB), NOSPLIT, $0-48
	MOVD sums_base+0(FP), R0
	MOVD sums_len+8(FP), R1
	MOVD entries_base+24(FP), R2
	CBZ  R1, done

next:
	VLD1.P 64(R2), [V16.D2, V17.D2, V18.D2, V19.D2]
	VLD1   (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	VFMLS  V16.D2, V16.D2, V0.D2
	VFMLS  V17.D2, V17.D2, V1.D2
	VFMLS  V18.D2, V18.D2, V2.D2
	VFMLS  V19.D2, V19.D2, V3.D2
	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R0)
	SUBS   $8, R1
	BGT    next

done:
	RET

TEXT ·addScaled(SB), NOSPLIT, $0-56
	MOVD sums_base+0(FP), R0
	MOVD sums_len+8(FP), R1
	MOVD entries_base+24(FP), R2
	MOVD factor+48(FP), R3
	VDUP R3, V4.D2
	CBZ  R1, done

next:
	VLD1.P 64(R2), [V16.D2, V17.D2, V18.D2, V19.D2]
	VLD1   (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	ADD_SCALED(V4, V0, V1, V2, V3)
	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R0)
	SUBS   $8, R1
	BGT    next

done:
	RET
