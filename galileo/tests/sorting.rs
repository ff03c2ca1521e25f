//! Sorting, masks, bins and random choices, as a Rust user meets them.

use galileo::{
    BinaryOp, Context, DType, ErrorKind, Generator, Queue, Result, SearchSide, SortOrder, Tensor,
};

fn random_keys(queue: &Queue, count: usize) -> Result<Tensor> {
    queue.random_integers(&mut Generator::new(3), -500, 500, false, &[count], DType::I32)
}

#[test]
fn a_sort_is_that_of_the_standard_library() -> Result<()> {
    let queue = Context::auto()?.queue();
    let x = random_keys(&queue, 100_003)?;
    let keys = x.to_vec::<i32>()?;
    let mut places = Vec::from_iter(0..keys.len() as i64);
    places.sort_by_key(|&i| -keys[i as usize]);
    assert_eq!(queue.argsort(&x, 0, SortOrder::Descending)?.to_vec::<i64>()?, places);

    let mut sorted = keys;
    sorted.sort();
    queue.sort_into(&x, -1, SortOrder::Ascending, &x)?;
    assert_eq!(x.to_vec::<i32>()?, sorted);
    let place = queue.searchsorted(&x, &queue.upload(&[0], &[1])?, SearchSide::Right)?;
    assert_eq!(place.to_vec::<i64>()?, [sorted.partition_point(|&key| key <= 0) as i64]);
    sorted.dedup();
    assert_eq!(queue.unique(&x, None, true)?.to_vec::<i32>()?, sorted);
    Ok(())
}

#[test]
fn a_scatter_of_ones_is_a_count() -> Result<()> {
    let queue = Context::auto()?.queue();
    let x = random_keys(&queue, 50_000)?;
    let bins = queue.compress(&x, &queue.binary(BinaryOp::GreaterEqual, &x, 0)?, 0)?;
    let mut expected = vec![0_i64; 500];
    x.to_vec::<i32>()?.iter().filter(|&&key| key >= 0).for_each(|&i| expected[i as usize] += 1);
    assert_eq!(queue.bincount(&bins, None, 500)?.to_vec::<i64>()?, expected);

    let (one, counts) = (queue.upload(&[1_i64], &[])?, queue.upload(&[0_i64; 500], &[500])?);
    queue.scatter(BinaryOp::Add, &[&bins], &one, 0, &counts)?;
    assert_eq!(counts.to_vec::<i64>()?, expected);
    assert_eq!(queue.bincount(&x, None, 0).unwrap_err().kind(), ErrorKind::InvalidArgument);
    Ok(())
}
