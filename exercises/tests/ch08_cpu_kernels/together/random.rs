use exercises::{case, recorded};
use minitorch_kernels::cpu::{manual_seed, random, randperm};
use minitorch_kernels::element::Element;
use minitorch_kernels::work::{Dense, Distribution, Random};

fn draw<T: Element<Stored = T> + bytemuck::Pod + Into<f64>>(
    from: Distribution,
    len: usize,
) -> Vec<f64> {
    let mut data = vec![T::zeroed(); len];
    let out = Dense {
        memory: bytemuck::cast_slice_mut(&mut data),
        dtype: T::DTYPE,
        offset: 0,
    };
    case!("{from:?}").ok(random(Random {
        distribution: from,
        len,
        out,
    }));
    data.into_iter().map(T::into).collect()
}

// One test, since all draws come from one generator.
#[test]
fn a_seed_gives_pytorchs_numbers() {
    for run in recorded!("ch08").at("runs").items() {
        let seed = run.at("seed").number() as u64;
        manual_seed(seed);
        for step in run.at("draws").items() {
            let (kind, dtype, expected) = (
                step.at("kind"),
                step.at("dtype"),
                step.at("values").numbers(),
            );
            let (kind, dtype, len) = (kind.text(), dtype.text(), expected.len());
            let case = case!("seed {seed}, {len} from {kind} in {dtype}");
            if kind == "randperm" {
                let mut got = vec![0; len];
                case.ok(randperm(&mut got));
                case.equal(expected.iter().map(|&i| i as i64).collect(), got);
                continue;
            }
            let (from, tolerance) = if kind == "uniform" {
                (
                    Distribution::Uniform {
                        low: -1.0,
                        high: 3.0,
                    },
                    0.0,
                )
            } else {
                (
                    Distribution::Normal {
                        mean: 0.5,
                        std: 2.0,
                    },
                    1e-5,
                )
            };
            if dtype == "float64" {
                case.close(&expected, &draw::<f64>(from, len), 1e-13);
            } else {
                let expected: Vec<_> = expected.iter().map(|&x| f64::from(x as f32)).collect();
                case.close(&expected, &draw::<f32>(from, len), tolerance);
            }
        }
    }
}
