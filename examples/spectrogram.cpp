// The core of the spectrogram in C++: frames, window, FFT, magnitude, and each frame's loudest bin.
//
//   c++ -std=c++17 spectrogram.cpp $(pkg-config --cflags --libs galileo)
#include <galileo.hpp>

#include <iostream>

int main() try {
    constexpr float rate = 16000, tau = 6.2831853f;
    constexpr std::int64_t frame = 512, hop = 4000;
    const galileo::Context context;

    // A chirp that rises by 4 kHz a second.
    const auto seconds = galileo::arange(context, 0.0f, rate) / rate;
    const auto signal = sin(tau * 2000 * seconds * seconds);
    const auto window = 0.5 - 0.5 * cos(galileo::arange<float>(context, 0, frame) * (tau / frame));
    const auto levels = abs(rfft(signal.sliding_window(0, frame, hop) * window));

    for (const auto bin : argmax(levels, {1}).to_vector<std::int64_t>()) std::cout << bin << ' ';
    std::cout << "with " << context.program_stats().kernels_compiled << " kernels compiled\n";
} catch (const galileo::Error &error) {
    std::cerr << "galileo: " << error.what() << '\n';
    return 1;
}
