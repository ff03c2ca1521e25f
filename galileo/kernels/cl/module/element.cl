// Between a template's elements, T, and the values that it computes with.

#pragma once
#include "defaults.cl"
#include "prelude.cl"
#if HAS_HALVES
#include "halves.cl"
#endif

// The member's name is a macro here.
#define STORED_BITS(x) (*(const ushort *)&(x))

#if GALILEO_DTYPE == GALILEO_DTYPE_F16
INLINE OVERLOADED float galileo_widen(T x) { return re_f16((bits_2)STORED_BITS(x)).x; }
INLINE OVERLOADED T galileo_narrow(float x) { return (T){encode_f16((float2)x).x}; }
#elif GALILEO_DTYPE == GALILEO_DTYPE_BF16
INLINE OVERLOADED float galileo_widen(T x) { return as_float((uint)STORED_BITS(x) << 16); }
INLINE OVERLOADED T galileo_narrow(float x) { return (T){encode_bf16((float2)x).x}; }
#elif GALILEO_DTYPE == GALILEO_DTYPE_COMPLEX32
INLINE OVERLOADED galileo_value galileo_widen(T z) {
    const float2 wide = re_f16((bits_2)(STORED_BITS(z.re), STORED_BITS(z.im)));
    return (galileo_value){wide.x, wide.y};
}

INLINE OVERLOADED T galileo_narrow(galileo_value z) {
    const bits_2 narrow = encode_f16((float2)(z.re, z.im));
    return (T){{narrow.x}, {narrow.y}};
}
#else
INLINE OVERLOADED galileo_value galileo_widen(T x) { return x; }
INLINE OVERLOADED T galileo_narrow(galileo_value x) { return x; }
#endif

#if PARTS == 2
INLINE OVERLOADED galileo_value galileo_number(galileo_part x) { return (galileo_value){x, 0}; }
#else
INLINE OVERLOADED galileo_value galileo_number(galileo_part x) { return x; }
#endif
