// AVX2 twins of the kernels in kernels.go, which says what each computes.

#include "textflag.h"

// Lane i holds 1 << i.
DATA laneBits<>+0(SB)/8, $0x0008000400020001
DATA laneBits<>+8(SB)/8, $0x0080004000200010
DATA laneBits<>+16(SB)/8, $0x0800040002000100
DATA laneBits<>+24(SB)/8, $0x8000400020001000
GLOBL laneBits<>(SB), RODATA|NOPTR, $32

// The length of cell is a multiple of 8.
TEXT ·foldColumnAVX2(SB), NOSPLIT, $0-52
	MOVQ         cell_base+0(FP), DI
	MOVQ         cell_len+8(FP), CX
	MOVQ         codes_base+24(FP), SI
	MOVL         levels+48(FP), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	XORQ         AX, AX
	JMP          test

loop:
	VPMOVZXBD (SI)(AX*1), Y1
	VPMULLD   (DI)(AX*4), Y0, Y2
	VPADDD    Y1, Y2, Y2
	VMOVDQU   Y2, (DI)(AX*4)
	ADDQ      $8, AX

test:
	CMPQ AX, CX
	JLT  loop
	VZEROUPPER
	RET

// VPSIGNW keeps the weight where a lane's bit is set and zeroes it elsewhere.
// It negates the top lane, so the weight is negated there beforehand.
TEXT ·accumulateAVX2(SB), NOSPLIT, $0-104
	MOVQ    counts_base+0(FP), DI
	MOVQ    oneHot_base+24(FP), SI
	MOVQ    blocks+48(FP), BX
	MOVQ    cell_base+56(FP), DX
	MOVQ    rows_base+80(FP), R10
	MOVQ    rows_len+88(FP), CX
	VMOVDQU laneBits<>(SB), Y0
	ADDQ    BX, BX               // bytes in a one-hot row
	MOVQ    BX, R11
	SHLQ    $4, R11              // bytes in a cell's counts
	ADDQ    BX, SI               // rows are indexed backward from their ends
	MOVQ    BX, R12
	NEGQ    R12
	TESTQ   CX, CX
	JZ      done
	PCALIGN $64

row:
	MOVL         (R10), R8
	VPBROADCASTW 4(R10), Y1
	VPSIGNW      Y0, Y1, Y1
	MOVL         (DX)(R8*4), R9
	IMULQ        BX, R8
	IMULQ        R11, R9
	ADDQ         SI, R8
	ADDQ         DI, R9
	MOVQ         R12, AX

block:
	VPBROADCASTW (R8)(AX*1), Y2
	VPAND        Y0, Y2, Y2
	VPSIGNW      Y2, Y1, Y2
	VPADDW       (R9), Y2, Y2
	VMOVDQU      Y2, (R9)
	ADDQ         $32, R9
	ADDQ         $2, AX
	JNZ          block
	ADDQ         $8, R10
	DECQ         CX
	JNZ          row

done:
	VZEROUPPER
	RET

#define TILE_ROW(offset, low, high) \
	VBROADCASTSD offset(SI), Y10; \
	VFMADD231PD  Y8, Y10, low;    \
	VFMADD231PD  Y9, Y10, high

// There is at least one row.
TEXT ·multiplyTileAVX2(SB), NOSPLIT, $0-88
	MOVQ    tile_base+0(FP), DI
	MOVQ    stride+24(FP), BX
	MOVQ    a_base+32(FP), SI
	MOVQ    b_base+56(FP), DX
	MOVQ    rows+80(FP), CX
	LEAQ    (DI)(BX*8), R8
	LEAQ    (R8)(BX*8), R9
	LEAQ    (R9)(BX*8), R10
	VMOVUPD (DI), Y0
	VMOVUPD 32(DI), Y1
	VMOVUPD (R8), Y2
	VMOVUPD 32(R8), Y3
	VMOVUPD (R9), Y4
	VMOVUPD 32(R9), Y5
	VMOVUPD (R10), Y6
	VMOVUPD 32(R10), Y7

loop:
	VMOVUPD (DX), Y8
	VMOVUPD 32(DX), Y9
	TILE_ROW(0, Y0, Y1)
	TILE_ROW(8, Y2, Y3)
	TILE_ROW(16, Y4, Y5)
	TILE_ROW(24, Y6, Y7)
	ADDQ    $64, SI
	ADDQ    $64, DX
	DECQ    CX
	JNZ     loop
	VMOVUPD Y0, (DI)
	VMOVUPD Y1, 32(DI)
	VMOVUPD Y2, (R8)
	VMOVUPD Y3, 32(R8)
	VMOVUPD Y4, (R9)
	VMOVUPD Y5, 32(R9)
	VMOVUPD Y6, (R10)
	VMOVUPD Y7, 32(R10)
	VZEROUPPER
	RET

TEXT ·eliminateAVX2(SB), NOSPLIT, $0-72
	MOVQ         row_base+0(FP), DI
	MOVQ         row_len+8(FP), BX
	MOVQ         earlier_base+24(FP), SI
	MOVQ         count+48(FP), CX
	MOVQ         pivot+56(FP), DX
	VBROADCASTSD scale+64(FP), Y3
	SHLQ         $3, BX              // bytes in a row
	XORQ         AX, AX

columns:
	VMOVUPD (DI)(AX*1), Y0
	VMOVUPD 32(DI)(AX*1), Y1
	MOVQ    SI, R8
	MOVQ    CX, R9
	TESTQ   R9, R9
	JZ      store

earlier:
	VBROADCASTSD (R8)(DX*8), Y2
	VFNMADD231PD (R8)(AX*1), Y2, Y0
	VFNMADD231PD 32(R8)(AX*1), Y2, Y1
	ADDQ         BX, R8
	DECQ         R9
	JNZ          earlier

store:
	VMULPD  Y3, Y0, Y0
	VMULPD  Y3, Y1, Y1
	VMOVUPD Y0, (DI)(AX*1)
	VMOVUPD Y1, 32(DI)(AX*1)
	ADDQ    $64, AX
	CMPQ    AX, BX
	JLT     columns
	VZEROUPPER
	RET

// func subtractSquaresAVX2(sums, entries []float64)
TEXT ·subtractSquaresAVX2(SB), NOSPLIT, $0-48
	MOVQ sums_base+0(FP), DI
	MOVQ sums_len+8(FP), CX
	MOVQ entries_base+24(FP), SI

next:
	SUBQ         $4, CX
	JL           done
	VMOVUPD      (SI)(CX*8), Y0
	VMOVUPD      (DI)(CX*8), Y1
	VFNMADD231PD Y0, Y0, Y1
	VMOVUPD      Y1, (DI)(CX*8)
	JMP          next

done:
	VZEROUPPER
	RET

// func addScaledAVX2(sums, entries []float64, factor float64)
TEXT ·addScaledAVX2(SB), NOSPLIT, $0-56
	MOVQ         sums_base+0(FP), DI
	MOVQ         sums_len+8(FP), CX
	MOVQ         entries_base+24(FP), SI
	VBROADCASTSD factor+48(FP), Y2
	XORQ         AX, AX

next:
	CMPQ        AX, CX
	JGE         done
	VMOVUPD     (DI)(AX*8), Y0
	VMOVUPD     32(DI)(AX*8), Y1
	VFMADD231PD (SI)(AX*8), Y2, Y0
	VFMADD231PD 32(SI)(AX*8), Y2, Y1
	VMOVUPD     Y0, (DI)(AX*8)
	VMOVUPD     Y1, 32(DI)(AX*8)
	ADDQ        $8, AX
	JMP         next

done:
	VZEROUPPER
	RET
