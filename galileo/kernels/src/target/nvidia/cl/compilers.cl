// The compiler needs nothing of its own.

#pragma once
