// Sharing objects with the caller's OpenCL code, and tensors through DLPack. Part of galileo.hpp.
#ifndef GALILEO_INTEROP_HPP
#define GALILEO_INTEROP_HPP

#include "tensor.hpp"

#include <array>

namespace galileo {
inline namespace v0_2 {

// A context that works in the caller's. `queue`, if given, becomes its default queue. `device` is
// needed only if there is no queue and the context has several.
inline Context adopt_context(_cl_context *context, _cl_device_id *device = nullptr,
                             _cl_command_queue *queue = nullptr,
                             const ContextOptions &options = {}) {
    return detail::make<Context>(galileo_context_adopt, context, device, queue, &options);
}
inline Queue adopt_queue(const Context &context, _cl_command_queue *queue) {
    return detail::make<Queue>(galileo_queue_adopt, context.get(), queue);
}
inline Event adopt_event(const Context &context, _cl_event *event) {
    return detail::make<Event>(galileo_event_adopt, context.get(), event);
}
// By default it is row-major. `strides` and `offset` count elements.
inline Tensor adopt_buffer(const Context &context, _cl_mem *buffer, galileo_dtype dtype,
                           const Shape &shape, const std::optional<Shape> &strides = {},
                           std::int64_t offset = 0) {
    detail::check_size("strides", strides, shape.size());
    return detail::make<Tensor>(galileo_tensor_adopt, context.get(), buffer, dtype, shape.size(),
                                shape.data(), detail::data(strides), offset);
}

// Each lends an OpenCL object: retain it to keep it longer than its owner.
#define GALILEO_FUNCTION(Owner, name, Lent)                                                        \
    inline Lent *get_cl(const Owner &owner) {                                                      \
        return detail::result<Lent *>(galileo_##name##_get_cl, owner.get());                       \
    }
GALILEO_FUNCTION(Device, device, _cl_device_id)
GALILEO_FUNCTION(Context, context, _cl_context)
GALILEO_FUNCTION(Queue, queue, _cl_command_queue)
GALILEO_FUNCTION(Event, event, _cl_event)
GALILEO_FUNCTION(Tensor, tensor, _cl_mem)
#undef GALILEO_FUNCTION

// A new sub-buffer that is exactly the contiguous `x`. The caller must release it.
inline _cl_mem *new_sub_buffer(const Tensor &x) {
    return detail::result<_cl_mem *>(galileo_tensor_new_sub_buffer, x.get());
}

// Each describes `x` for a consumer, who must call its deleter.
inline DLManagedTensorVersioned *to_dlpack(const Tensor &x, const DlpackOptions &options = {},
                                           const Queue &queue = {}) {
    return detail::result<DLManagedTensorVersioned *>(galileo_tensor_to_dlpack, queue.get(),
                                                      x.get(), &options);
}
inline DLManagedTensor *to_dlpack_unversioned(const Tensor &x, const DlpackOptions &options = {},
                                              const Queue &queue = {}) {
    return detail::result<DLManagedTensor *>(galileo_tensor_to_dlpack_unversioned, queue.get(),
                                             x.get(), &options);
}

// Unless it throws, each takes over the duty to call the deleter.
inline Tensor from_dlpack(const Queue &queue, DLManagedTensorVersioned *managed,
                          const DlpackOptions &options = {}) {
    return detail::make<Tensor>(galileo_tensor_from_dlpack, queue.get(), managed, &options);
}
inline Tensor from_dlpack(const Queue &queue, DLManagedTensor *managed,
                          const DlpackOptions &options = {}) {
    return detail::make<Tensor>(galileo_tensor_from_dlpack_unversioned, queue.get(), managed,
                                &options);
}

// DLPack's type and id of the device on which `x` is exported without a copy.
inline std::array<std::int32_t, 2> dlpack_device(const Tensor &x) {
    std::array<std::int32_t, 2> device{};
    return check(galileo_tensor_get_dlpack_device(x.get(), device.data())), device;
}

} // namespace v0_2
} // namespace galileo

#endif
