// Prints each unusable device with its reason, and checks that none is the default or opens.
#include <galileo.hpp>

#include <cstdio>

int main() {
    const galileo::Device chosen = galileo::Context().device();
    if (chosen.info().unusable_reason) return 1;
    for (const galileo::Device &device : galileo::Device::all()) {
        const galileo_device_info info = device.info();
        if (!info.unusable_reason) continue;
        galileo_context *context = nullptr;
        if (galileo_context_new(device.get(), nullptr, &context) != GALILEO_ERROR_NO_DEVICE)
            return 2;
        std::printf("%s: %s\n", info.name, info.unusable_reason);
    }
}
