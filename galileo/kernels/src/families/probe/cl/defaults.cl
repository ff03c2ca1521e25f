// The parameters of the probe, with the values that an editor sees.

#pragma once

#define GROUP 64
