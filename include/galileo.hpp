// Galileo for C++17: owning handles, operators, exceptions and typed transfers, on top of
// galileo.h, which describes each call. SPDX-License-Identifier: MIT OR Apache-2.0
//
// A copy of an object shares what it refers to. Each op takes an optional last Queue; without one,
// as in an operator, it uses the default queue of its operands' context. get() gives the C handle.
#ifndef GALILEO_HPP
#define GALILEO_HPP

#include "galileo/fusion.hpp"
#include "galileo/interop.hpp"
#include "galileo/modules.hpp"
#include "galileo/ops.hpp"

#undef GALILEO_EACH_OPERATOR
#undef GALILEO_HANDLE

#endif
