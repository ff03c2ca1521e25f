//! A user's program, with two versions of ndarray and an OpenCL call of its own. It prints the
//! unusable devices.

use galileo::{Context, Device, Result, Tensor};

#[link(name = "OpenCL")]
extern "C" {
    fn clGetPlatformIDs(room: u32, platforms: *mut usize, count: *mut u32) -> i32;
}

fn main() -> Result<()> {
    let context = Context::auto()?;
    let x = Tensor::from_ndarray_0_16(&context, &older::array![[1, 2], [3, 4]].t())?;
    let newer: ndarray::Array2<i32> = x.to_ndarray()?;
    assert_eq!(newer, ndarray::array![[1, 3], [2, 4]]);
    let back: older::Array2<i32> = Tensor::from_ndarray(&context, &newer)?.to_ndarray_0_16()?;
    assert_eq!(back, older::array![[1, 3], [2, 4]]);

    let mut count = 0;
    // SAFETY: with no room, the call stores only the count.
    assert_eq!(unsafe { clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) }, 0);
    assert!(count > 1);

    for device in Device::all() {
        if let Some(reason) = device.unusable_reason() {
            println!("{}: {reason}", device.facts().name);
        }
    }
    Ok(())
}
