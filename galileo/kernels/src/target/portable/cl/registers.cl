// Limits a kernel's registers on targets that can. Plain OpenCL C cannot.

#pragma once

#define AT_MOST_REGISTERS(count)
