// The portable forms of three things for which a target may have instructions: the high word of a
// product, a prefetch, and a load that need not stay in the cache.

#define high_product mul_hi
#define request(p)
#define streamed(p) pair_at(p, 0)
