//! The constants of sorting, searching and quantiles.

use galileo::{QuantileMethod, SearchSide, SortOrder};

/// One of the GALILEO_SORT constants. NaN comes last in both.
pub type galileo_sort_order = i32;

pub const GALILEO_SORT_ASCENDING: galileo_sort_order = 1;
pub const GALILEO_SORT_DESCENDING: galileo_sort_order = 2;

/// One of the GALILEO_SEARCH constants.
pub type galileo_search_side = i32;

/// A value goes before its equals.
pub const GALILEO_SEARCH_LEFT: galileo_search_side = 1;
/// It goes after them.
pub const GALILEO_SEARCH_RIGHT: galileo_search_side = 2;

/// One of the GALILEO_QUANTILE constants, which have the names of NumPy's methods. The first nine
/// have the numbers of Hyndman and Fan.
pub type galileo_quantile_method = i32;

pub const GALILEO_QUANTILE_INVERTED_CDF: galileo_quantile_method = 1;
pub const GALILEO_QUANTILE_AVERAGED_INVERTED_CDF: galileo_quantile_method = 2;
pub const GALILEO_QUANTILE_CLOSEST_OBSERVATION: galileo_quantile_method = 3;
pub const GALILEO_QUANTILE_INTERPOLATED_INVERTED_CDF: galileo_quantile_method = 4;
pub const GALILEO_QUANTILE_HAZEN: galileo_quantile_method = 5;
pub const GALILEO_QUANTILE_WEIBULL: galileo_quantile_method = 6;
pub const GALILEO_QUANTILE_LINEAR: galileo_quantile_method = 7;
pub const GALILEO_QUANTILE_MEDIAN_UNBIASED: galileo_quantile_method = 8;
pub const GALILEO_QUANTILE_NORMAL_UNBIASED: galileo_quantile_method = 9;
pub const GALILEO_QUANTILE_LOWER: galileo_quantile_method = 10;
pub const GALILEO_QUANTILE_HIGHER: galileo_quantile_method = 11;
pub const GALILEO_QUANTILE_MIDPOINT: galileo_quantile_method = 12;
pub const GALILEO_QUANTILE_NEAREST: galileo_quantile_method = 13;

// The Rust enums have the same numbers.
const _: () = assert!(
    SortOrder::Ascending as i32 == GALILEO_SORT_ASCENDING
        && SortOrder::Descending as i32 == GALILEO_SORT_DESCENDING
        && SearchSide::Left as i32 == GALILEO_SEARCH_LEFT
        && SearchSide::Right as i32 == GALILEO_SEARCH_RIGHT
        && QuantileMethod::InvertedCdf as i32 == GALILEO_QUANTILE_INVERTED_CDF
        && QuantileMethod::AveragedInvertedCdf as i32 == GALILEO_QUANTILE_AVERAGED_INVERTED_CDF
        && QuantileMethod::ClosestObservation as i32 == GALILEO_QUANTILE_CLOSEST_OBSERVATION
        && QuantileMethod::InterpolatedInvertedCdf as i32
            == GALILEO_QUANTILE_INTERPOLATED_INVERTED_CDF
        && QuantileMethod::Hazen as i32 == GALILEO_QUANTILE_HAZEN
        && QuantileMethod::Weibull as i32 == GALILEO_QUANTILE_WEIBULL
        && QuantileMethod::Linear as i32 == GALILEO_QUANTILE_LINEAR
        && QuantileMethod::MedianUnbiased as i32 == GALILEO_QUANTILE_MEDIAN_UNBIASED
        && QuantileMethod::NormalUnbiased as i32 == GALILEO_QUANTILE_NORMAL_UNBIASED
        && QuantileMethod::Lower as i32 == GALILEO_QUANTILE_LOWER
        && QuantileMethod::Higher as i32 == GALILEO_QUANTILE_HIGHER
        && QuantileMethod::Midpoint as i32 == GALILEO_QUANTILE_MIDPOINT
        && QuantileMethod::Nearest as i32 == GALILEO_QUANTILE_NEAREST
);
