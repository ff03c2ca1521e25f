// A streaming spectrum analyser: int16 I/Q samples, a window, an FFT, power, and a running average.
// It times Galileo's plain calls beside a loop around FFTW on one thread, and prints the median
// seconds for a block as JSON. benchmark/plain_calls.py builds and runs it.
//
//   spectrum DEVICE LENGTH
#include <fftw3.h>
#include <galileo.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <thread>

constexpr std::int64_t FRAMES = 64;
constexpr float SCALE = 1.0f / 32768, DECAY = 0.9f;
using Samples = std::vector<std::int16_t>;

class WithGalileo {
  public:
    WithGalileo(const galileo::Context &context, Samples &samples, const std::vector<float> &taper)
        : length(std::int64_t(taper.size())), window(context, taper, {length}),
          input(galileo::Tensor::from_host(context, samples.data(), {FRAMES, 2 * length})),
          average(galileo::full(context, {length}, 0.0f)) {}

    std::vector<float> step() {
        const auto bins = fft(iq_to_complex(input, 0, SCALE) * window);
        const auto power = bins.real() * bins.real() + bins.imag() * bins.imag();
        assign(DECAY * average + (1 - DECAY) * mean(power, {0}), average);
        return average.to_vector<float>();
    }

  private:
    std::int64_t length;
    galileo::Tensor window, input, average;
};

class ByHand {
  public:
    ByHand(const Samples &samples, const std::vector<float> &taper)
        : samples(samples), window(taper), length(taper.size()), average(length),
          frame(fftwf_alloc_complex(length)), bins(fftwf_alloc_complex(length)),
          plan(fftwf_plan_dft_1d(int(length), frame, bins, FFTW_FORWARD, FFTW_MEASURE)) {}

    std::vector<float> step() {
        std::vector<float> total(length);
        for (const std::int16_t *iq = samples.data(); iq < samples.data() + samples.size();) {
            for (std::size_t i = 0; i < length; i++, iq += 2) {
                frame[i][0] = iq[0] * SCALE * window[i], frame[i][1] = iq[1] * SCALE * window[i];
            }
            fftwf_execute(plan);
            for (std::size_t i = 0; i < length; i++) {
                total[i] += bins[i][0] * bins[i][0] + bins[i][1] * bins[i][1];
            }
        }
        for (std::size_t i = 0; i < length; i++) {
            average[i] = DECAY * average[i] + (1 - DECAY) / FRAMES * total[i];
        }
        return average;
    }

  private:
    const Samples &samples;
    const std::vector<float> &window;
    std::size_t length;
    std::vector<float> average;
    fftwf_complex *frame, *bins;
    fftwf_plan plan;
};

// The seconds for each block, over 20 ms.
template <class Analyser> double seconds_of(Analyser &analyser) {
    using Clock = std::chrono::steady_clock;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    analyser.step();
    const auto start = Clock::now();
    int blocks = 0;
    for (; Clock::now() - start < std::chrono::milliseconds(20); blocks++) analyser.step();
    return std::chrono::duration<double>(Clock::now() - start).count() / blocks;
}

double median(std::vector<double> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

int main(int count, char **arguments) try {
    if (count != 3) throw std::invalid_argument("usage: spectrum DEVICE LENGTH");
    const std::size_t length = std::stoul(arguments[2]);
    Samples samples(FRAMES * 2 * length);
    std::generate(samples.begin(), samples.end(), std::mt19937());
    std::vector<float> window(length);
    for (std::size_t i = 0; i < length; i++) {
        window[i] = float(0.5 - 0.5 * std::cos(6.283185307179586 * double(i) / double(length)));
    }

    WithGalileo ours(galileo::Context(galileo::Device::named(arguments[1])), samples, window);
    ByHand theirs(samples, window);
    const auto got = ours.step(), expected = theirs.step();
    const auto agree = [](float a, float b) { return std::fabs(a - b) <= 1e-4f * b; };
    if (!std::equal(got.begin(), got.end(), expected.begin(), expected.end(), agree)) {
        throw std::runtime_error("the spectra differ");
    }

    std::vector<double> our_times, their_times;
    for (int round = 0; round < 9; round++) {
        our_times.push_back(seconds_of(ours)), their_times.push_back(seconds_of(theirs));
    }
    std::printf("{\"Galileo\": %g, \"FFTW\": %g}\n", median(our_times), median(their_times));
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
