// What the math functions expect of a program: `bits`, `decode`, `is_nonzero` and `any_lane`.

#pragma once
#include "prelude.cl"
#if IS_MODULE
#include "module/packets.cl"
#else
#include "formats.cl"
#endif
