//! Checks sorts, masks, scatters and random numbers.

use galileo::{BinaryOp, DType, Distribution, Generator, Kind, Result, SortOrder};

use super::arrays::{Trial, Value, real, total};

const COUNT: usize = 100_003;

pub fn sorts(trial: &mut Trial) -> Result<()> {
    for [rows, columns] in [[100, 37], [3, 5000], [1, 3 * COUNT]] {
        let (a, x) = trial.input(&[rows, columns])?;
        let mut order: Vec<_> = (0..a.len()).collect();
        order.chunks_mut(columns).for_each(|row| row.sort_by(|&i, &j| a[i].re.total_cmp(&a[j].re)));
        let (queue, ascending) = (trial.queue.clone(), SortOrder::Ascending);
        trial.compare(
            &format!("sort of {rows} x {columns}"),
            queue.sort(&x, 1, ascending),
            order.iter().map(|&i| a[i]),
        );
        let places = order.iter().map(|&i| real((i % columns) as f64));
        trial.compare(
            &format!("argsort of {rows} x {columns}"),
            queue.argsort(&x, 1, ascending),
            places,
        );
    }
    Ok(())
}

pub fn masks(trial: &mut Trial) -> Result<()> {
    let (a, x) = trial.input(&[COUNT])?;
    let mask: Vec<_> = (0..COUNT).map(|_| trial.draw(3) == 0).collect();
    let got = trial.queue.compress(&x, &trial.queue.upload(&mask, &[COUNT])?, 0);
    trial.compare("compress", got, (0..COUNT).filter(|&i| mask[i]).map(|i| a[i]));
    Ok(())
}

pub fn scatters(trial: &mut Trial) -> Result<()> {
    let (queue, (a, x), (mut sums, out)) =
        (trial.queue.clone(), trial.input(&[5000])?, trial.input(&[300])?);
    let places: Vec<_> = a.iter().map(|_| trial.draw(sums.len()) as i64).collect();
    let indices = queue.upload(&places, &[a.len()])?;
    let mut weights = vec![Value::ZERO; sums.len()];
    for (&place, value) in places.iter().zip(&a) {
        sums[place as usize] += value;
        weights[place as usize] += value;
    }
    trial.compare(
        "add at",
        queue.scatter(BinaryOp::Add, &[&indices], &x, 0, &out).map(|()| out),
        sums,
    );
    if trial.dtype.kind() < Kind::Complex {
        trial.compare("bincount", queue.bincount(&indices, Some(&x), weights.len()), weights);
    }
    Ok(())
}

/// A block of Philox4x32-10.
fn philox(generator: Generator, block: u64) -> [u32; 4] {
    let halves = |x: u64| [x as u32, (x >> 32) as u32];
    let ([x0, x1], [x2, x3], [k0, k1]) =
        (halves(generator.position + block), halves(generator.stream), halves(generator.seed));
    (0..10_u32).fold([x0, x1, x2, x3], |x, round| {
        let ([low0, high0], [low1, high1]) =
            (halves(u64::from(x[0]) * 0xD251_1F53), halves(u64::from(x[2]) * 0xCD9E_8D57));
        let key = |k: u32, step: u32| k.wrapping_add(round.wrapping_mul(step));
        [high1 ^ x[1] ^ key(k0, 0x9E37_79B9), low1, high0 ^ x[3] ^ key(k1, 0xBB67_AE85), low0]
    })
}

pub fn random(trial: &mut Trial) -> Result<()> {
    let (queue, mut generator) = (trial.queue.clone(), Generator::new(7));
    if trial.dtype == DType::U32 {
        let words: Vec<_> =
            (0..).flat_map(|block| philox(generator, block)).take(COUNT).map(real).collect();
        trial.compare(
            "words",
            queue.random_integers(&mut generator, 0, u32::MAX, true, &[COUNT], DType::U32),
            words,
        );
        return Ok(());
    }
    let normals = trial.download(&queue.random(
        &mut generator,
        Distribution::Normal,
        &[],
        &[COUNT],
        trial.dtype,
    )?)?;
    let [mean, square] =
        [1, 2].map(|power| total(normals.iter().map(|x| x.powi(power))).re / COUNT as f64);
    let is_right = mean.abs() < 0.02 && (square - 1.0).abs() < 0.03;
    trial.record(
        "normal",
        if is_right {
            Ok(())
        } else {
            Err(format!("the mean is {mean}, and the mean square {square}"))
        },
    );
    Ok(())
}
