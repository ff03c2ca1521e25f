// What the bits of each of the 16 types mean. re_T and im_T give the parts of elements of type T in
// the type that they compute in, and encode_T gives the bits of such values.

#pragma once
#include "halves.cl"
#include "packets.cl"

// Any byte but 0 is true. Both 1 and a true comparison encode as 1.
#define re_bool(x) (AS(uchar, (x) != (uchar)0) & (uchar)1)
#define encode_bool(x) (TO(uchar, x) & (uchar)1)

#define re_i8(x) AS(char, x)
#define re_i16(x) AS(short, x)
#define re_i32(x) AS(int, x)
#define re_i64(x) AS(long, x)
#define re_u8(x) (x)
#define re_u16(x) (x)
#define re_u32(x) (x)
#define re_u64(x) (x)
#define re_bf16(x) AS(float, TO(uint, x) << 16)
#define re_f32(x) AS(float, x)
#define re_f64(x) AS(double, x)

#define encode_i8(x) AS(uchar, x)
#define encode_i16(x) AS(ushort, x)
#define encode_i32(x) AS(uint, x)
#define encode_i64(x) AS(ulong, x)
#define encode_u8 encode_i8
#define encode_u16 encode_i16
#define encode_u32 encode_i32
#define encode_u64 encode_i64
#define encode_f32 encode_i32
#define encode_f64 encode_i64

#define re_complex32(x) re_f16(REAL_PARTS(ushort, x))
#define im_complex32(x) re_f16(IMAGINARY_PARTS(ushort, x))
#define re_complex64(x) REAL_PARTS(float, x)
#define im_complex64(x) IMAGINARY_PARTS(float, x)
#define re_complex128(x) AS(double, (x).re)
#define im_complex128(x) AS(double, (x).im)

#if IS_FLOAT && PART_BYTES == 4
INLINE bits_4 encode_complex32(pair z) { return join_4(encode_f16(z.re), encode_f16(z.im)); }
INLINE bits_8 encode_complex64(pair z) { return join_8(AS(uint, z.re), AS(uint, z.im)); }
#elif IS_FLOAT
INLINE bits_16 encode_complex128(pair z) { return make_bits_16(AS(ulong, z.re), AS(ulong, z.im)); }
#endif

typedef PASTE(bits_, BYTES) bits;
#define fetch PASTE(fetch_, BYTES)
#define encode PASTE(encode_, DTYPE)

#if PARTS == 2
#define decode(x) make_pair(PASTE(re_, DTYPE)(x), PASTE(im_, DTYPE)(x))
#define is_nonzero(z) (((z).re != (lanes)0) | ((z).im != (lanes)0))
#else
#define decode(x) TO(PART, PASTE(re_, DTYPE)(x))
#define is_nonzero(x) ((x) != (lanes)0)
#endif
