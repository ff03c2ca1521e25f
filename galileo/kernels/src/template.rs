//! The `.cl` files, which are compiled into the crate as text.

/// A `.cl` file.
#[derive(Clone, Copy)]
pub struct Template {
    /// What a compiler's messages call it.
    pub(crate) name: &'static str,
    pub(crate) text: &'static str,
}

/// `template!("dims.cl")` is in the crate's `cl` folder, which all families share.
/// `template!(families / fft, "job.cl")` is in `src/families/fft/cl`, and is called `fft/job.cl`.
macro_rules! template {
    ($file:literal) => {
        $crate::template::Template {
            name: $file,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/cl/", $file)),
        }
    };
    ($parent:ident / $owner:ident, $file:literal) => {
        $crate::template::Template {
            name: concat!(stringify!($owner), "/", $file),
            text: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                concat!("/src/", stringify!($parent), "/", stringify!($owner), "/cl/"),
                $file
            )),
        }
    };
}
pub(crate) use template;
