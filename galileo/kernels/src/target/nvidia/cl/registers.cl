// Limits a kernel's registers. The compiler turns this comment into a directive for ptxas.

#pragma once

#define AT_MOST_REGISTERS(count) REGISTER_COMMENT(count)
#define REGISTER_COMMENT(count) __asm__ volatile("// kernel directive: .maxnreg " #count)
