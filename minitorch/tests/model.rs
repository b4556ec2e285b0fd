//! Random chains of views, writes and operators, against a model too simple to be wrong.
//!
//! In the model a tensor is a list of cells. A cell holds a number with its derivative along one
//! direction of the input, so values and gradients are both known without any graph or strides.
#![cfg(feature = "nn")]

use std::cell::Cell;
use std::rc::Rc;

use fastrand::Rng;
use minitorch::{Result, Tensor};

/// A value and its derivative.
type Dual = (f64, f64);

#[derive(Clone)]
struct Model {
    sizes: Vec<usize>,
    /// In row-major order. A view shares its base's cells.
    cells: Vec<Rc<Cell<Dual>>>,
}

impl Model {
    fn new(sizes: &[usize], values: impl IntoIterator<Item = Dual>) -> Self {
        Self {
            sizes: sizes.to_vec(),
            cells: values
                .into_iter()
                .map(|dual| Rc::new(dual.into()))
                .collect(),
        }
    }

    fn values(&self) -> Vec<Dual> {
        self.cells.iter().map(|cell| cell.get()).collect()
    }

    /// Returns the view of `sizes` whose element at an index is this one's at `source(index)`.
    fn view(&self, sizes: Vec<usize>, source: impl Fn(Vec<usize>) -> Vec<usize>) -> Self {
        let cell = |n: usize| {
            let digit = |dim: usize| n / sizes[dim + 1..].iter().product::<usize>() % sizes[dim];
            let index = source((0..sizes.len()).map(digit).collect());
            self.cells[index
                .iter()
                .zip(&self.sizes)
                .fold(0, |n, (i, size)| n * size + i)]
            .clone()
        };
        Self {
            cells: (0..sizes.iter().product()).map(cell).collect(),
            sizes,
        }
    }

    fn repeats(&self) -> bool {
        self.cells
            .iter()
            .enumerate()
            .any(|(n, cell)| self.cells[..n].iter().any(|other| Rc::ptr_eq(cell, other)))
    }
}

fn with<T: Clone>(items: &[T], change: impl FnOnce(&mut Vec<T>)) -> Vec<T> {
    let mut items = items.to_vec();
    change(&mut items);
    items
}

fn random_view(rng: &mut Rng, (x, model): &(Tensor, Model)) -> Result<(Tensor, Model)> {
    let sizes = &model.sizes;
    if sizes.is_empty() || rng.usize(..6) == 0 {
        let sizes = with(sizes, |sizes| sizes.insert(0, rng.usize(1..3)));
        return Ok((
            x.expand(&sizes)?,
            model.view(sizes, |index| index[1..].to_vec()),
        ));
    }
    let (dim, other) = (rng.usize(..sizes.len()), rng.usize(..sizes.len()));
    let (start, step) = (rng.usize(..sizes[dim]), rng.usize(1..3));
    Ok(match rng.usize(..3) {
        0 => {
            let swapped = |items: &[usize]| with(items, |items| items.swap(dim, other));
            (
                x.transpose(dim, other)?,
                model.view(swapped(sizes), |index| swapped(&index)),
            )
        }
        1 => {
            let sizes = with(sizes, |sizes| _ = sizes.remove(dim));
            (
                x.select(dim, start)?,
                model.view(sizes, |index| with(&index, |i| i.insert(dim, start))),
            )
        }
        _ => {
            let sizes = with(sizes, |sizes| {
                sizes[dim] = (sizes[dim] - start).div_ceil(step)
            });
            let view = model.view(sizes, |index| {
                with(&index, |i| i[dim] = start + step * i[dim])
            });
            (x.slice_with(dim, start as i64, None, step)?, view)
        }
    })
}

type Binary = fn(&Tensor, &Tensor) -> Result<Tensor>;
type OnDuals = fn(Dual, Dual) -> Dual;

/// Each operator as it returns a new tensor, as it writes in place, and in the model.
const OPERATORS: [(Binary, Binary, OnDuals); 3] = [
    (
        |a, b| a.sub(b),
        |a, b| a.sub_(b),
        |(a, da), (b, db)| (a - b, da - db),
    ),
    (
        |a, b| a.mul(b),
        |a, b| a.mul_(b),
        |(a, da), (b, db)| (a * b, da * b + a * db),
    ),
    (|_, b| b.deep_clone(), |a, b| a.copy_(b), |_, b| b),
];

fn run(seed: u64) -> Result<()> {
    let mut rng = Rng::with_seed(seed);
    let sizes = [2, 3, 2];
    let input: Vec<Dual> = (0..12)
        .map(|_| (rng.f64() + 0.5, rng.f64() - 0.5))
        .collect();
    let leaf = Tensor::from_slice(&Vec::from_iter(input.iter().map(|dual| dual.0)), &sizes)?;
    let constant = (
        leaf.deep_clone()?,
        Model::new(&sizes, input.iter().map(|dual| (dual.0, 0.0))),
    );
    let mut pool = vec![
        (
            leaf.requires_grad_(true)?.deep_clone()?,
            Model::new(&sizes, input.clone()),
        ),
        constant,
    ];

    for _ in 0..25 {
        let (x, model) = pool[rng.usize(..pool.len())].clone();
        if rng.bool() {
            pool.push(random_view(&mut rng, &(x, model))?);
            continue;
        }
        let alike: Vec<_> = pool
            .iter()
            .filter(|(_, other)| other.sizes == model.sizes)
            .collect();
        let (y, other) = alike[rng.usize(..alike.len())];
        let (new, in_place, on_duals) = OPERATORS[rng.usize(..OPERATORS.len())];
        let results = model
            .values()
            .into_iter()
            .zip(other.values())
            .map(|(a, b)| on_duals(a, b));
        // Operands are copied, since a later write to a saved one would rightly be an error.
        let y = y.deep_clone()?;
        if rng.bool() {
            pool.push((
                new(&x.deep_clone()?, &y)?,
                Model::new(&model.sizes, results),
            ));
        } else if model.repeats() {
            assert!(
                in_place(&x, &y).is_err(),
                "seed {seed}: a write to an expanded view"
            );
        } else {
            in_place(&x, &y)?;
            model
                .cells
                .iter()
                .zip(results)
                .for_each(|(cell, result)| cell.set(result));
        }
    }

    let (mut total, mut expected) = (leaf.sum()?.mul(0)?, 0.0);
    for (x, model) in &pool {
        let (values, slopes): (Vec<f64>, Vec<f64>) = model.values().into_iter().unzip();
        assert_eq!(
            (x.sizes(), x.to_vec()?),
            (&model.sizes[..], values),
            "seed {seed}"
        );
        let weights: Vec<f64> = slopes.iter().map(|_| rng.f64() - 0.5).collect();
        expected += slopes
            .iter()
            .zip(&weights)
            .map(|(slope, weight)| slope * weight)
            .sum::<f64>();
        total = total.add(x.mul(Tensor::from_slice(&weights, x.sizes())?)?.sum()?)?;
    }
    total.backward()?;
    let gradient = leaf.grad().expect("a gradient").to_vec::<f64>()?;
    let got: f64 = gradient
        .iter()
        .zip(&input)
        .map(|(gradient, dual)| gradient * dual.1)
        .sum();
    assert!(
        (got - expected).abs() <= 1e-9 * expected.abs().max(1.0),
        "seed {seed}: {got} against {expected}"
    );
    Ok(())
}

#[test]
fn values_and_gradients_follow_the_model() {
    for seed in 0..200 {
        run(seed).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}
