// The parameters of a program that normalizes rows, with the values that an editor sees.

#pragma once

#define GROUP 256
#define PACKETS_PER_THREAD 8
#define REGISTERS 64
