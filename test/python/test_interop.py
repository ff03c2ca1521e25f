"""Sharing contexts, queues, buffers and events with PyOpenCL."""

import time

import numpy as np
import pyopencl as cl
import pytest

import galileo
from galileo import interop
from support import assert_same

VALUES = np.arange(4096, dtype=np.float32)


@pytest.fixture
def queue():
    """PyOpenCL's, in a context of its own on the default device."""
    return cl.CommandQueue(cl.Context([cl.Device.from_int_ptr(interop.handle(galileo.Device()))]))


def filled(queue, access=cl.mem_flags.READ_WRITE):
    return cl.Buffer(queue.context, access | cl.mem_flags.COPY_HOST_PTR, hostbuf=VALUES)


def read(queue, buffer, count=VALUES.size, **options):
    cl.enqueue_copy(queue, host := np.empty(count, np.float32), buffer, **options)
    return host


def test_an_op_between_the_callers_kernels_on_the_callers_queue(queue):
    source = "kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }"
    twice, buffer = cl.Program(queue.context, source).build().twice, filled(queue)
    with interop.adopt_context(queue.context, cl_queue=queue) as context:
        x = interop.adopt_buffer(buffer, VALUES.shape, np.float32)
        twice(queue, VALUES.shape, None, buffer)
        x += 1
        twice(queue, VALUES.shape, None, buffer)
        assert interop.handle(context.queue) == queue.int_ptr
        assert (interop.handle(x), context.device) == (buffer.int_ptr, galileo.Device())
    del x, context
    assert_same(read(queue, buffer), 4 * VALUES + 2)


def test_reference_counts_are_balanced(queue):
    buffer, event = filled(queue), cl.UserEvent(queue.context)
    event.set_status(0)
    objects = [queue.context, queue, buffer, event]

    def counts():
        # PoCL keeps the last command of a queue and of a buffer, with references of its own.
        read(queue, buffer)
        queue.finish()
        time.sleep(0.05)
        return [each.reference_count for each in objects]

    before = counts()
    with interop.adopt_context(queue.context) as context:
        own, done = interop.adopt_queue(queue), interop.adopt_event(event)
        x = interop.adopt_buffer(buffer, 9, np.float32)
        assert list(map(interop.handle, [context, own, x, done])) == [o.int_ptr for o in objects]
        with own:
            assert float(galileo.sum(x)) == 36
        with pytest.raises(ValueError, match="reaches outside"):
            interop.adopt_buffer(buffer, 4097, np.float32)
    assert all(now > then for now, then in zip(counts(), before, strict=True))
    del context, own, x, done
    assert counts() == before


def test_adopted_objects_outlive_the_callers_references(queue):
    with interop.adopt_context(queue.context):
        own = interop.adopt_queue(cl.CommandQueue(queue.context))
        x = interop.adopt_buffer(filled(queue), (2, 3), "f4", element_strides=(-10, 2), offset=10)
    with own:
        assert_same(x + 0, np.float32([[10, 12, 14], [0, 2, 4]]))


def test_ours_in_the_callers_hands():
    x = galileo.asarray(VALUES) * 3
    done = x.device.queue.record()
    queue = cl.CommandQueue(cl.Context.from_int_ptr(interop.handle(x.device)))
    whole = cl.Buffer.from_int_ptr(interop.handle(x))
    part = cl.Buffer.from_int_ptr(interop.sub_buffer(x[1024:1030]), retain=False)
    assert (part.size, part.reference_count) == (24, 1)
    del x
    # This would take the buffer from the pool, had it gone back there.
    galileo.zeros(VALUES.shape, dtype=galileo.float32)
    galileo.synchronize()
    event = cl.Event.from_int_ptr(interop.handle(done))
    assert_same(read(queue, whole, wait_for=[event]), 3 * VALUES)
    assert_same(read(queue, part, 6), 3 * VALUES[1024:1030])


def test_the_callers_event_orders_our_work(queue):
    buffer = filled(queue)
    with interop.adopt_context(queue.context) as context:
        x, gate = interop.adopt_buffer(buffer, 4096, np.float32), cl.UserEvent(queue.context)
        fill = cl.enqueue_fill_buffer(queue, buffer, np.float32(2), 0, x.size * 4, [gate])
        context.queue.wait_for(interop.adopt_event(fill))
        total = galileo.sum(x)
        gate.set_status(0)
        assert float(total) == 8192


def test_a_sub_buffer_overlaps_its_whole(queue):
    buffer = filled(queue)
    with interop.adopt_context(queue.context, cl_queue=queue):
        whole = interop.adopt_buffer(buffer, 3072, np.float32)
        part = interop.adopt_buffer(buffer.get_sub_region(4096, 12288), 3072, np.float32)
        inner = cl.Buffer.from_int_ptr(interop.sub_buffer(part[1024:]), retain=False)
        assert_same(read(queue, inner, 2048), VALUES[2048:])
        galileo.negative(whole, out=part)
        assert_same(part, -VALUES[:3072])


def test_refusals(queue):
    x = galileo.asarray(VALUES)
    out_of_order = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    unordered = cl.CommandQueue(queue.context, properties=out_of_order)
    context = interop.adopt_context(queue.context, cl_device=queue.device, jit=False)
    constant = interop.adopt_buffer(filled(queue, cl.mem_flags.READ_ONLY), 4, "f4", device=context)

    def view(shape, **layout):
        return interop.adopt_buffer(filled(queue), shape, "f4", device=context, **layout)

    for call, error, words in [
        (lambda: interop.adopt_queue(unordered, device=context), NotImplementedError, "in-order"),
        (
            lambda: interop.adopt_context(queue.context, cl_queue=unordered),
            RuntimeError,
            "in-order",
        ),
        (lambda: interop.adopt_queue(queue), ValueError, "another cl_context"),
        (lambda: interop.adopt_event(cl.enqueue_marker(queue)), ValueError, "another cl_context"),
        (lambda: interop.adopt_buffer(filled(queue), 1, "f4"), ValueError, "another cl_context"),
        (lambda: interop.adopt_context(0), ValueError, "NULL"),
        (lambda: interop.adopt_context(queue.context, jet=True), TypeError, "no option 'jet'"),
        (lambda: view(2, element_strides=[-1]), ValueError, "reaches outside"),
        (lambda: view(1, offset=2**62), ValueError, "reaches outside"),
        (lambda: view(3, element_strides=[2**62]), OverflowError, "spans"),
        (lambda: constant.__iadd__(1), ValueError, "read-only"),
        (lambda: interop.sub_buffer(x[1:]), ValueError, "starts at byte 4"),
        (lambda: interop.sub_buffer(x[::2]), ValueError, "contiguous"),
        (lambda: interop.handle(queue), TypeError, "CommandQueue"),
    ]:
        with pytest.raises(error, match=words):
            call()
