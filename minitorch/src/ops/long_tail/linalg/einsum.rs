//! `einsum`. Every operand is first viewed with one dimension for each label of the equation, of
//! size 1 if it lacks the label. From then on the sizes alone say what to do.

use super::equation::{Equation, Label};
use crate::layout::Dims;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::einsum, |(equation, tensors, path)| {
        einsum(&Equation::parse(equation, tensors)?, tensors, path)
    });
}

fn einsum(equation: &Equation, tensors: &[Tensor], path: Option<&[i64]>) -> Result<Tensor> {
    // The dimensions of the result come first, and then those that are summed.
    let kept = equation.result.len();
    let mut order = equation.result.clone();
    for label in equation.operands.concat() {
        if !order.contains(&label) {
            order.push(label);
        }
    }
    let mut operands = Vec::new();
    for (x, labels) in tensors.iter().zip(&equation.operands) {
        operands.push(aligned(x, labels, &order)?);
    }
    check_broadcast(&operands, &order)?;
    if let Some(path) = path {
        ensure!(
            path.len() == 2 * (tensors.len() - 1),
            Runtime,
            "the path is {path:?}.\nExpected {} pairs of operands.",
            tensors.len() - 1
        );
    }

    for step in 0..tensors.len() - 1 {
        let pair = path.map_or([0, 1], |path| [path[2 * step], path[2 * step + 1]]);
        let (a, b) = take_pair(&mut operands, pair)?;
        let is_finished = |dim: usize| dim >= kept && operands.iter().all(|x| x.sizes()[dim] == 1);
        let product = sum_of_products(a, b, is_finished)?;
        let place = if path.is_some() { operands.len() } else { 0 };
        operands.insert(place, product);
    }
    let last = &operands[0];
    if kept == order.len() {
        return Ok(last.clone());
    }
    let summed: Dims = (kept..order.len()).collect();
    match tensors.len() {
        1 => last.sum_dims(&summed[..]),
        _ => last.squeeze_dims(&summed[..]),
    }
}

/// Returns a view of `x` that has a dimension for each label of `order`.
fn aligned(x: &Tensor, labels: &[Label], order: &[Label]) -> Result<Tensor> {
    let mut view = x.clone();
    // The labels of the dimensions of `view` that have not found their place. They come first.
    let mut waiting = labels.to_vec();
    for label in order {
        let Some(dim) = waiting.iter().position(|other| other == label) else {
            view = view.unsqueeze(-1)?;
            continue;
        };
        waiting.remove(dim);
        view = view.moveaxis(dim, -1)?;
        while let Some(dim) = waiting.iter().position(|other| other == label) {
            ensure!(
                view.sizes()[dim] == view.size(-1)?,
                Runtime,
                "an operand of sizes {:?} repeats {label} for different sizes.\n\
                 Expected equal sizes, of which the diagonal is taken.",
                x.sizes()
            );
            waiting.remove(dim);
            view = view.diagonal_with(0, dim, -1)?;
        }
    }
    Ok(view)
}

fn check_broadcast(operands: &[Tensor], order: &[Label]) -> Result<()> {
    for (dim, label) in order.iter().enumerate() {
        let mut sizes: Dims = operands.iter().map(|x| x.sizes()[dim]).collect();
        sizes.retain(|size| *size != 1);
        sizes.dedup();
        ensure!(
            sizes.len() <= 1,
            Runtime,
            "the operands give {label} the sizes {sizes:?}.\nExpected one size, or 1."
        );
    }
    Ok(())
}

fn take_pair(operands: &mut Vec<Tensor>, pair: [i64; 2]) -> Result<(Tensor, Tensor)> {
    let first = pair[0].min(pair[1]);
    let second = pair[0].max(pair[1]);
    if first < 0 || first == second || second >= operands.len() as i64 {
        bail!(
            Runtime,
            "the path names the pair {pair:?}.\nExpected two of the {} operands that are left.",
            operands.len()
        );
    }
    let b = operands.remove(second as usize);
    Ok((operands.remove(first as usize), b))
}

/// Computes `a * b`, summed to size 1 in each dimension that `is_summed`, without storing `a * b`.
fn sum_of_products(
    mut a: Tensor,
    mut b: Tensor,
    is_summed: impl Fn(usize) -> bool,
) -> Result<Tensor> {
    let [mut batch, mut rows, mut inner, mut columns] = [const { Vec::new() }; 4];
    for dim in 0..a.dim() {
        match (a.sizes()[dim] != 1, b.sizes()[dim] != 1, is_summed(dim)) {
            (true, true, true) => inner.push(dim),
            (true, true, false) => batch.push(dim),
            (true, false, false) => rows.push(dim),
            (false, _, false) | (false, false, true) => columns.push(dim),
            (true, false, true) => {
                a = a.sum_dims_options([dim]).keepdim(true).call()?;
                columns.push(dim);
            }
            (false, true, true) => {
                b = b.sum_dims_options([dim]).keepdim(true).call()?;
                columns.push(dim);
            }
        }
    }
    if inner.is_empty() {
        return a * b;
    }
    let left = merged(&a, [&batch, &rows, &inner], &columns)?;
    let right = merged(&b, [&batch, &inner, &columns], &rows)?;

    let order = [&batch[..], &rows, &inner, &columns].concat();
    let size = |&dim: &usize| match (is_summed(dim), a.sizes()[dim]) {
        (true, _) => 1,
        (false, 1) => b.sizes()[dim],
        (false, size) => size,
    };
    let sizes: Dims = order.iter().map(size).collect();
    let mut back: Dims = (0..order.len()).collect();
    back.sort_by_key(|&place| order[place]);
    left.bmm(&right)?.view(&sizes[..])?.permute(&back[..])
}

/// Merges each group of dimensions into one. The `absent` dimensions have size 1.
fn merged(x: &Tensor, groups: [&[usize]; 3], absent: &[usize]) -> Result<Tensor> {
    let order = [&groups.concat(), absent].concat();
    let sizes = groups.map(|dims| dims.iter().map(|&dim| x.sizes()[dim]).product::<usize>());
    x.permute(&order)?.reshape(sizes)
}
