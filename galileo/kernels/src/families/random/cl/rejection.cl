// The gamma, Poisson and binomial distributions. All lanes try together, until each has a result.
//
// They compute in f64, whose quotients and square roots OpenCL specifies exactly too.

#pragma once
#include "defaults_f64.cl"
#include "transforms.cl"

#pragma OPENCL FP_CONTRACT OFF

// e^x, for x <= 700.
INLINE lanes repeatable_exp(lanes x) {
    x = at_least(x, -ALL(750.0));
    const lanes shifted = fma(x, (lanes)LOG2_E_1, ROUNDER), whole = ROUNDER - shifted;
    const lanes r = fma(whole, (lanes)LN2_2, fma(whole, (lanes)LN2_1, x));
    return times_power_of_two(exp_polynomial(r), AS_MASK(shifted) - AS_MASK(ROUNDER));
}

// Marsaglia and Tsang's method. A shape under 1 takes a variate of the next shape, times u^(1/shape).
INLINE bits_8 draw_gamma(const draws *d, bits_8 number, bits_8 a, bits_8 b) {
    const lanes shape = fabs(decode(a));
    const mask is_small = shape < ONE;
    const lanes centre = (is_small ? shape + ONE : shape) - ONE / ALL(3.0);
    const lanes slope = ONE / (ALL(3.0) * sqrt(centre));
    lanes result = ONE;
    bits_8 spare = 0;
    mask is_open = (mask)-1;
    ROLLED for (uint attempt = 0; any_lane(is_open); attempt += 2) {
        const bits_16 first = draw_block(d, number, attempt);
        const bits_16 second = draw_block(d, number, attempt + 1);
        const lanes x = normal_pair(first.re, first.im).re;
        const lanes root = fma(slope, x, ONE), cube = rounded_product(root * root, root);
        const lanes cost = fma(centre, (cube - ONE) - repeatable_log(cube), -ALL(0.5) * x * x);
        result = is_open ? centre * cube : result;
        spare = is_open ? second.im : spare;
        is_open &= (root <= ZERO) | (exponential(second.re) < cost);
    }
    const lanes log_factor = is_small ? -exponential(spare) / shape : ZERO;
    const lanes logarithm = repeatable_log(result) + log_factor;
    return encode(b != 0 ? logarithm : result * repeatable_exp(log_factor));
}

// The logarithm of the probability of k in the Poisson distribution, by Stirling's series in a form
// whose terms stay small when the mean is large.
INLINE lanes log_poisson(lanes k, lanes mean) {
    const lanes next = k + ONE, r = ONE / next, ratio = next / mean;
    const lanes log_ratio = fma(fma(-ratio, mean, next), r, repeatable_log(ratio));
    const lanes rest = fma(ALL(0.5), repeatable_log(next * TWO_PI_1), r * stirling_polynomial(r));
    return fma(-k, log_ratio, next - mean) - rest;
}

// Below this mean, a count comes from a search through the probabilities.
#define LARGE_MEAN ALL(10.0)

// The count at which the probabilities add up to a uniform number, where `is_open`. That of 0 is
// `term`, and that of k + 1 is that of k times (rate - k decay) / (k + 1).
INLINE lanes search(bits_8 random, lanes term, lanes rate, lanes decay, lanes most, mask is_open) {
    lanes left = uniform(random), result = ZERO;
    ROLLED for (lanes k = ZERO;; k += ONE) {
        // The rounded probabilities may add up to less than 1.
        is_open &= (left >= term) & (term > ALL(0x1p-60)) & (k < most);
        if (!any_lane(is_open)) return result;
        result += is_open ? ONE : ZERO;
        left -= term;
        term = term * fma(-k, decay, rate) / (k + ONE);
    }
}

// The hat of Hoermann's transformed rejection, which takes u in (-1/2, 1/2) to the count
// floor((2 a / (1/2 - |u|) + b) u + centre).
typedef struct {
    lanes a, b, centre, height;
} hat;

// A count under the hat, and the logarithm of a uniform height under it there.
INLINE lanes propose(hat h, bits_16 random, lanes *log_height) {
    const lanes u = open_uniform(random.re) - ALL(0.5), margin = ALL(0.5) - fabs(u);
    const lanes height = h.height / (h.a / (margin * margin) + h.b);
    *log_height = repeatable_log(open_uniform(random.im) * height);
    return floor(fma(ALL(2.0) * h.a / margin + h.b, u, h.centre));
}

// The constants of both hats are from Hoermann's papers of 1993, as algorithms PTRS and BTRS.
INLINE bits_8 draw_poisson(const draws *d, bits_8 number, bits_8 a, bits_8 b) {
    const lanes mean = decode(a), width = fma(ALL(2.53), sqrt(mean), ALL(0.931));
    const hat h = {fma(ALL(0.02483), width, -ALL(0.059)), width, mean + ALL(0.43),
                   ALL(1.1239) + ALL(1.1328) / (width - ALL(3.4))};
    const mask is_small = mean < LARGE_MEAN;
    lanes result = ZERO;
    if (any_lane(is_small)) {
        const bits_8 random = draw_block(d, number, 0).re;
        result = search(random, repeatable_exp(-mean), mean, ZERO, INFINITE, is_small);
    }
    mask is_open = mean >= LARGE_MEAN;
    ROLLED for (uint attempt = 0; any_lane(is_open); attempt++) {
        lanes log_height;
        const lanes k = propose(h, draw_block(d, number, attempt), &log_height);
        result = is_open ? k : result;
        is_open &= (k < ZERO) | (log_height > log_poisson(k, mean));
    }
    return AS(ulong, TO(long, result));
}

// It counts the rarer outcome. But for a factor, the probability of k is that of two Poisson counts
// being k and n - k.
INLINE bits_8 draw_binomial(const draws *d, bits_8 number, bits_8 a, bits_8 b) {
    const lanes n = decode(a), given = decode(b), p = given > ALL(0.5) ? ONE - given : given;
    const lanes q = ONE - p, mean = rounded_product(n, p), others = rounded_product(n, q);
    const mask is_small = mean < LARGE_MEAN;
    lanes result = ZERO;
    if (any_lane(is_small)) {
        const lanes log_q = repeatable_log(q) + ((ONE - q) - p) / q, odds = p / q;
        const lanes none = repeatable_exp(rounded_product(n, log_q));
        result = search(draw_block(d, number, 0).re, none, n * odds, odds, n, is_small);
    }
    const lanes deviation = sqrt(mean * q), width = fma(ALL(2.53), deviation, ALL(1.15));
    const hat h = {fma(ALL(0.0248), width, fma(ALL(0.01), p, -ALL(0.0873))), width, mean + ALL(0.5),
                   (ALL(2.83) + ALL(5.1) / width) * deviation};
    const lanes mode = floor(mean + p);
    const lanes peak = log_poisson(mode, mean) + log_poisson(n - mode, others);
    mask is_open = mean >= LARGE_MEAN;
    ROLLED for (uint attempt = 0; any_lane(is_open); attempt++) {
        lanes log_height;
        const lanes k = propose(h, draw_block(d, number, attempt), &log_height);
        const lanes log_share = (log_poisson(k, mean) + log_poisson(n - k, others)) - peak;
        result = is_open ? k : result;
        is_open &= (k < ZERO) | (k > n) | (log_height > log_share);
    }
    return AS(ulong, TO(long, given > ALL(0.5) ? n - result : result));
}
