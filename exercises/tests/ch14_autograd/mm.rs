//! The derivative of a matrix product.

use super::*;

#[test]
fn sends_each_factor_the_other_s_share() -> Result<()> {
    for (n, k, m) in [(2, 2, 2), (2, 3, 4), (1, 3, 1)] {
        let a = random_f64(4, n * k);
        let b = random_f64(5, k * m);
        let g = random_f64(6, n * m);
        let for_a = |at: usize| (0..m).map(|j| g[at / k * m + j] * b[at % k * m + j]).sum();
        let for_b = |at: usize| (0..n).map(|i| a[i * k + at / m] * g[i * m + at % m]).sum();
        let left = leaf(&a, &[n, k]);
        let right = leaf(&b, &[k, m]);
        let case = case!("[{n}, {k}] @ [{k}, {m}]")
            .advice("Which factor is transposed, and on which side? Try sizes that differ.");
        let product = case.ok(left.mm(&right));
        case.ok(product.backward_with(Some(&Tensor::from_slice(&g, &[n, m])?), Graph::Free));
        case.close(
            &(0..n * k).map(for_a).collect::<Vec<f64>>(),
            &grad_of(&left),
            1e-12,
        );
        case.close(
            &(0..k * m).map(for_b).collect::<Vec<f64>>(),
            &grad_of(&right),
            1e-12,
        );
    }
    Ok(())
}

#[test]
fn saves_only_what_it_needs() -> Result<()> {
    let a = random_leaf(7, &[2, 2]);
    let b = Tensor::ones_with([2, 2], DType::F64, None)?;
    let case = case!("a @ b, where only a needs a gradient and is then overwritten")
        .advice("Which factor does the gradient of `a` depend on?");
    let product = case.ok(a.mm(&b));
    a.detach()?.fill_(0)?;
    case.ok(product.backward_with(Some(&b), Graph::Free));
    case.close(&[2.0; 4], &grad_of(&a), 1e-12);
    Ok(())
}
