// The portable forms of what nvidia/fft.cl describes.

#define AT_MOST_REGISTERS(count)
#define high_product mul_hi
#define request(p)
#define streamed(p) pair_at(p, 0)
