// Makes an editor see complex64 elements.

#pragma once

#ifndef DTYPE
#define DTYPE complex64
#define BYTES 8
#define PART float
#define PART_BYTES 4
#define PARTS 2
#define IS_FLOAT 1
#define IS_SIGNED 0
#endif
