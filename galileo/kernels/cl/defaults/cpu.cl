// Makes an editor see the CPU's side of the other templates.

#pragma once

#ifndef IS_CPU
#define IS_CPU 1
#endif
