// The parameters of the program of residues, with the values that an editor sees.

#pragma once

#define MODULUS_COUNT 1
#define MODULI 255
#define WEIGHTS 1, 1, 1, 1  // four digits for each modulus
#define PRODUCT_HIGH 255.0  // the product of the moduli, as the sum of two doubles
#define PRODUCT_LOW 0.0
#define LARGEST_NORM 11.0  // of a scaled row
#define TILE_ROWS 16
#define TILE_DEPTH 64
