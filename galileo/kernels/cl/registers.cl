// Limits a kernel's registers on targets that can. Plain OpenCL C cannot.

#define AT_MOST_REGISTERS(count)
