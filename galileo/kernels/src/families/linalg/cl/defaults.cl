// The parameters of the family's programs, with the values that an editor sees. See mod.rs.

#pragma once

#ifndef PANEL
#define PANEL 8
#define HELD_ROWS 4
#define CHOLESKY_PANEL 32
#define STEP_COLUMNS 8
#define SYSTEM_CELLS 4096
#endif
