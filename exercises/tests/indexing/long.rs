//! Long inputs against plain loops. The numbers are small integers, so every sum is exact.

use exercises::{case, skip};
use minitorch::{DType, Device, Result, Tensor};
use minitorch_kernels::cuda::{self, BackendKind};

crate::on_each_device!(sorts, scans, scatters, finds_extremes, multiplies_batches);

/// Returns seeded numbers below `limit`, and a `float32` tensor of them.
fn draw(sizes: &[usize], limit: usize, device: Device) -> Result<(Vec<usize>, Tensor)> {
    let count = sizes.iter().product();
    let mut rng = fastrand::Rng::with_seed((count + limit) as u64);
    let numbers: Vec<usize> = (0..count).map(|_| rng.usize(..limit)).collect();
    let floats: Vec<f32> = numbers.iter().map(|&number| number as f32).collect();
    Ok((
        numbers,
        Tensor::from_slice(&floats, sizes)?.to_device(device)?,
    ))
}

fn integers(x: &Tensor) -> Result<Vec<usize>> {
    let numbers = x
        .to_device(Device::Cpu)?
        .to_dtype(DType::I64)?
        .to_vec::<i64>()?;
    Ok(numbers.into_iter().map(|number| number as usize).collect())
}

/// The CPU needs more elements before it uses threads than the simulator has time for.
fn scale(device: Device) -> usize {
    if device == Device::Cpu { 40 } else { 1 }
}

fn sorts(device: Device) -> Result<()> {
    for (len, descending) in [(1, false), (37, true), (256, false), (1031, true)] {
        let (numbers, x) = draw(&[3 * scale(device), len], 50, device)?;
        let order = |row: &[usize]| {
            let mut order = Vec::from_iter(0..len);
            order.sort_by_key(|&at| if descending { !row[at] } else { row[at] });
            order
        };
        case!("rows of {len} with many ties, descending: {descending}").equal(
            numbers.chunks(len).flat_map(order).collect(),
            integers(&x.argsort_with(1, descending)?)?,
        );
    }
    Ok(())
}

fn scans(device: Device) -> Result<()> {
    for [outer, len, inner] in [[1, 4099, 1], [3, 273, 2], [2, 17, 67]] {
        let (mut sums, x) = draw(&[outer * scale(device), len, inner], 9, device)?;
        for at in (0..sums.len()).filter(|at| at / inner % len > 0) {
            sums[at] += sums[at - inner];
        }
        case!("cumsum of {:?}", x.sizes()).equal(sums, integers(&x.cumsum(1)?)?);
    }
    Ok(())
}

fn scatters(device: Device) -> Result<()> {
    for [count, rows, width] in [[1500, 2, 3], [1500, 700, 1], [257, 1, 2]] {
        let count = count * scale(device);
        let (places, index) = draw(&[count, 1], rows, device)?;
        let (values, source) = draw(&[count, width], 9, device)?;
        let (mut sums, mut last) = (vec![0; rows * width], vec![0; rows * width]);
        for (at, value) in values.into_iter().enumerate() {
            let cell = places[at / width] * width + at % width;
            (sums[cell], last[cell]) = (sums[cell] + value, value);
        }
        let case = case!("{count} rows of {width} sent to {rows} places");
        let index = index.to_dtype(DType::I64)?.expand([count, width])?;
        let zeros = Tensor::zeros_with([rows, width], None, device)?;
        case.equal(last, integers(&zeros.scatter(0, &index, &source)?)?);
        let totals = zeros.scatter_add(0, &index, &source)?;
        let read_back = places
            .iter()
            .flat_map(|place| &sums[place * width..][..width]);
        case.equal(
            read_back.copied().collect(),
            integers(&totals.gather(0, &index)?)?,
        );
    }
    Ok(())
}

fn finds_extremes(device: Device) -> Result<()> {
    for width in [1, 3] {
        let len = 17_001 * scale(device) / width;
        let (numbers, x) = draw(&[len, width], 5003, device)?;
        let first_least = |column| (0..len).min_by_key(|row| numbers[row * width + column]);
        let rows: Vec<usize> = (0..width).filter_map(first_least).collect();
        let least = rows
            .iter()
            .zip(0..)
            .map(|(row, column)| numbers[row * width + column]);
        let case = case!("{len} rows of {width}");
        case.equal(least.collect(), integers(&x.amin([0])?)?);
        case.equal(rows, integers(&x.argmin(0)?)?);
        let odd = |column| {
            (0..len)
                .map(|row| numbers[row * width + column] * 2 + 1)
                .fold(1, usize::wrapping_mul)
        };
        let factors = x.to_dtype(DType::I64)?.mul(2)?.add(1)?;
        case.equal(
            (0..width).map(odd).collect(),
            integers(&factors.prod_dim(0)?)?,
        );
    }
    Ok(())
}

/// The second sizes suit the GPU's vector rungs.
fn multiplies_batches(device: Device) -> Result<()> {
    for [n, k, m] in [[33, 21, 35], [68, 8, 72]] {
        let count = 2 * scale(device);
        let (left, a) = draw(&[count, n, k], 7, device)?;
        let (right, b) = draw(&[count, k, m], 5, device)?;
        let element = |at: usize| {
            let (row, matrix) = (at / m, at / (n * m));
            (0..k)
                .map(|p| left[row * k + p] * right[(matrix * k + p) * m + at % m])
                .sum()
        };
        case!("{count} products of [{n}, {k}] by [{k}, {m}]").equal(
            (0..count * n * m).map(element).collect(),
            integers(&a.bmm(&b)?)?,
        );
    }
    Ok(())
}

#[test]
fn reduces_more_elements_than_32_bits_count() -> Result<()> {
    const LEN: usize = (1 << 31) + 5;
    if !crate::gpu::ready() {
        return Ok(());
    }
    if cuda::backend()?.kind() != BackendKind::Gpu || cuda::properties(0)?.memory < 5 * LEN {
        skip("it needs a real GPU with 11 GB of memory");
        return Ok(());
    }
    let x = Tensor::zeros_with([LEN], None, Device::Cuda(0))?;
    x.select(0, 7)?.fill_(3)?;
    x.select(0, -2)?.fill_(4)?;
    assert_eq!(integers(&x.sum()?)?, [7]);
    assert_eq!(
        integers(&x.narrow(0, 1, LEN - 1)?.sum()?)?,
        [7],
        "from an unaligned start"
    );
    assert_eq!(integers(&x.argmax(0)?)?, [LEN - 2]);
    Ok(())
}
