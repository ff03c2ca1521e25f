// Makes an editor see f64 elements.

#pragma once

#ifndef DTYPE
#define DTYPE f64
#define BYTES 8
#define PART double
#define PART_BYTES 8
#define PARTS 1
#define IS_FLOAT 1
#define IS_SIGNED 0
#endif
