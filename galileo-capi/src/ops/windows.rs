//! The constants of the window functions.

use galileo::WindowKind;

/// One of the GALILEO_WINDOW constants.
pub type galileo_window_kind = i32;

/// A raised cosine that ends at 0.
pub const GALILEO_WINDOW_HANNING: galileo_window_kind = 1;
/// A raised cosine that ends at 0.08.
pub const GALILEO_WINDOW_HAMMING: galileo_window_kind = 2;
/// A sum of two cosines.
pub const GALILEO_WINDOW_BLACKMAN: galileo_window_kind = 3;
/// A triangle.
pub const GALILEO_WINDOW_BARTLETT: galileo_window_kind = 4;
/// A Bessel function, which narrows as beta grows.
pub const GALILEO_WINDOW_KAISER: galileo_window_kind = 5;

// The Rust enum has the same numbers.
const _: () = assert!(
    WindowKind::Hanning as i32 == GALILEO_WINDOW_HANNING
        && WindowKind::Hamming as i32 == GALILEO_WINDOW_HAMMING
        && WindowKind::Blackman as i32 == GALILEO_WINDOW_BLACKMAN
        && WindowKind::Bartlett as i32 == GALILEO_WINDOW_BARTLETT
        && WindowKind::Kaiser as i32 == GALILEO_WINDOW_KAISER
);
