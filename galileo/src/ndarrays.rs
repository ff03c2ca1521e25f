//! Conversions to and from the arrays of `ndarray`, whose versions have types of their own.

use crate::error::error;
use crate::tensor::tuple;
use crate::{Context, Element, Result, Tensor};

macro_rules! conversions {
    ($ndarray:ident, $feature:literal, $from:ident, $to:ident) => {
        impl Tensor {
            /// A row-major tensor with the elements of `array`.
            #[doc = concat!("It needs the feature `", $feature, "`.")]
            ///
            /// ```
            /// # use galileo::{Context, Tensor};
            #[doc = concat!("# use ", stringify!($ndarray), "::{Ix2, array};")]
            /// let a = array![[1, 2, 3], [4, 5, 6]];
            #[doc = concat!("let x = Tensor::", stringify!($from), "(&Context::auto()?, &a.t())?;")]
            #[doc = concat!("let b = (x * 10)?.", stringify!($to), "::<i32, Ix2>()?;")]
            /// assert_eq!(b, &a.t() * 10);
            /// # Ok::<(), galileo::Error>(())
            /// ```
            pub fn $from<T: Element, D: $ndarray::Dimension>(
                context: &Context,
                array: &$ndarray::ArrayBase<impl $ndarray::Data<Elem = T>, D>,
            ) -> Result<Self> {
                let packed = array.as_standard_layout();
                let elements = packed.as_slice().expect("it is row-major");
                Self::from_slice(context, elements, array.shape())
            }

            /// Waits for it, and returns its elements. `D` is `IxDyn`, or has as many dimensions.
            pub fn $to<T: Element, D: $ndarray::Dimension>(&self) -> Result<$ndarray::Array<T, D>> {
                let array = $ndarray::ArrayD::from_shape_vec(self.shape(), self.to_vec()?);
                array.and_then($ndarray::ArrayD::into_dimensionality).map_err(|cause| {
                    error!(Shape, "the shape {} does not fit: {cause}", tuple(self.shape()))
                })
            }
        }
    };
}

#[cfg(feature = "ndarray")]
conversions!(ndarray, "ndarray", from_ndarray, to_ndarray);
#[cfg(feature = "ndarray-0-16")]
conversions!(galileo_ndarray_0_16, "ndarray-0-16", from_ndarray_0_16, to_ndarray_0_16);
