// Makes an editor see i32 elements.

#pragma once

#ifndef DTYPE
#define DTYPE i32
#define BYTES 4
#define PART int
#define PART_BYTES 4
#define PARTS 1
#define IS_FLOAT 0
#define IS_SIGNED 1
#endif
