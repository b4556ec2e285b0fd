//! Chapter 15: gradients through views and writes, and gradients of gradients.

#[path = "support/leaves.rs"]
mod leaves;

use std::sync::{Arc, Mutex};

use exercises::{case, random_f64};
use leaves::{grad_of, leaf};
use minitorch::autograd::*;
use minitorch::{DType, Result, Tensor};

type Program = fn(&[Tensor]) -> Result<Tensor>;

/// `x` is `[2, 3]` and `w` is `[3]`.
fn x_and_w() -> [Tensor; 2] {
    [
        leaf(&random_f64(1, 6), &[2, 3]),
        leaf(&random_f64(2, 3), &[3]),
    ]
}

fn zeros(sizes: &[usize]) -> Result<Tensor> {
    Tensor::zeros_with(sizes, DType::F64, None)
}

mod version {
    use super::*;

    #[test]
    fn an_overwritten_saved_tensor_is_an_error() -> Result<()> {
        let y = leaf(&[1.0, 2.0], &[2]).exp()?;
        no_grad(|| y.select(0, 1)?.mul_(2))?;
        let now = y.storage().version().to_string();
        case!("exp's result, with one element doubled through a view")
            .advice("Compare the storage's version with the one that was saved.")
            .refused(
                y.sum()?.backward(),
                &["ExpBackward0", &format!("at version {now}.")],
            );
        Ok(())
    }

    #[test]
    fn writes_before_the_call_and_to_unsaved_tensors_are_fine() -> Result<()> {
        let x = leaf(&[1.0], &[]);
        no_grad(|| x.mul_(4))?;
        let y = x.log()?;
        no_grad(|| y.fill_(0))?;
        let case = case!("x written before log(x), and the result written after");
        case.ok(y.backward());
        case.close(&[0.25], &grad_of(&x), 1e-12);
        Ok(())
    }
}

mod write {
    use super::*;

    #[test]
    fn gives_every_handle_the_new_history() -> Result<()> {
        let x = leaf(&[1.0, 2.0], &[2]);
        let y = x.neg()?;
        let case = case!("y = -x; y *= 3").advice("Did you `rebase` the target?");
        case.ok(y.clone().mul_(3));
        case.equal(vec![-3.0, -6.0], y.to_vec()?);
        case.ok(y.sum()?.backward());
        case.close(&[-3.0, -3.0], &grad_of(&x), 0.0);
        Ok(())
    }

    #[test]
    fn differentiates_like_the_form_that_returns_a_new_tensor() {
        let programs: [(&str, Program, &str); 4] = [
            (
                "zeros += x",
                |t| zeros(&[2, 3])?.add_(&t[0]),
                "A tensor can gain its first node.",
            ),
            (
                "(-x) *= w",
                |t| t[0].neg()?.mul_(&t[1]),
                "w's gradient needs -x as it was: see `rescue_operands`.",
            ),
            (
                "(-x).exp_()",
                |t| t[0].neg()?.exp_(),
                "A saved result's version is noted after the write.",
            ),
            (
                "(-x).copy_(w)",
                |t| t[0].neg()?.copy_(&t[1]),
                "What is overwritten gets no gradient.",
            ),
        ];
        for (name, program, advice) in programs {
            case!("{name}")
                .advice(advice)
                .ok(gradcheck(program, &x_and_w()));
        }
    }

    #[test]
    fn that_fails_changes_no_history() -> Result<()> {
        let y = leaf(&[1.0, 2.0], &[2]).neg()?;
        let case = case!("[2] += [3]").advice("Rebase only once the write has succeeded.");
        case.refused(y.add_(zeros(&[3])?), &["add_"]);
        case.equal(
            Some("NegBackward0"),
            y.grad_fn().as_ref().map(|node| node.name()),
        );
        Ok(())
    }
}

mod check {
    use super::*;

    #[test]
    fn protects_leaves_and_refuses_unrecorded_views() -> Result<()> {
        let [x, _] = x_and_w();
        let y = x.neg()?;
        for (what, target, words) in [
            ("a leaf", x.clone(), "leaf"),
            ("a view of a view of a leaf", x.t()?.select(0, 1)?, "leaf"),
            (
                "a view made inside no_grad",
                no_grad(|| y.t())?,
                "made inside",
            ),
        ] {
            let case = case!("a write to {what}");
            let before = target.storage().version();
            case.refused(target.mul_(2), &[words]);
            case.require(target.storage().version() == before, "no write", "a write");
        }
        case!("a write to a result").ok(y.mul_(2));
        case!("a write to a leaf that requires no grad").ok(zeros(&[2, 3])?.add_(&x));
        // A write that went through would need `base_node`, a later exercise. This one cannot fit.
        let case = case!("a write of [2, 3] to a view [3] of a leaf that requires no grad")
            .advice("Only the sizes are wrong. A base needs protecting only if it requires grad.");
        case.refused(zeros(&[2, 3])?.select(0, 0)?.add_(&x), &["[2, 3]"]);
        Ok(())
    }
}

mod view {
    use super::*;

    #[test]
    fn made_before_a_write_to_its_base_sees_the_write() {
        let programs: [(&str, Program); 3] = [
            ("y = -x; v = y[1]; y *= w; v", |t| {
                seen_after(&t[0].neg()?, |y| y.select(0, 1), &t[1])
            }),
            ("y = -x.t(); v = y.t()[:, 1:]; y *= 3; v", |t| {
                seen_after(
                    &t[0].t()?.neg()?,
                    |y| y.t()?.narrow(1, 1, 2),
                    &zeros(&[])?.add(3)?,
                )
            }),
            ("y = ones; v = y.expand(2, 3); y *= w; v", |t| {
                seen_after(&zeros(&[3])?.add(1)?, |y| y.expand([2, 3]), &t[1])
            }),
        ];
        for (name, program) in programs {
            case!("{name}")
                .advice("Put the gradient at the view's region, and read it at the base's.")
                .ok(gradcheck(program, &x_and_w()));
        }
    }

    fn seen_after(
        base: &Tensor,
        view: fn(&Tensor) -> Result<Tensor>,
        factor: &Tensor,
    ) -> Result<Tensor> {
        let view = view(base)?;
        base.mul_(factor)?;
        Ok(view)
    }
}

mod base {
    use super::*;

    fn written(base: Tensor, write: impl Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
        write(&base).map(|_| base)
    }

    #[test]
    fn is_the_write_where_the_view_lies_and_its_old_self_elsewhere() {
        let programs: [(&str, Program, &str); 4] = [
            (
                "y = zeros; y[1] = w; y",
                |t| written(zeros(&[2, 3])?, |y| y.select(0, 1)?.copy_(&t[1])),
                "This base has no old node.",
            ),
            (
                "y = -x; y[1] = w; y",
                |t| written(t[0].neg()?, |y| y.select(0, 1)?.copy_(&t[1])),
                "The old base gets nothing where the view lies. Copy the view's part before erasing it.",
            ),
            (
                "y = -x; y[:, ::2] *= w[:2]; y",
                |t| {
                    written(t[0].neg()?, |y| {
                        y.slice_with(1, 0, None, 2)?.mul_(t[1].narrow(0, 0, 2)?)
                    })
                },
                "The old elements reach the result through `write`, and must not be counted twice.",
            ),
            (
                "y = -x.t(); y[:, 0] *= y[:, 1]; y",
                |t| written(t[0].t()?.neg()?, |y| y.select(1, 0)?.mul_(y.select(1, 1)?)),
                "The gradient arrives in the base's sizes, whatever its strides.",
            ),
        ];
        for (name, program, advice) in programs {
            case!("{name}")
                .advice(advice)
                .ok(gradcheck(program, &x_and_w()));
        }
    }
}

/// `a * b`, which claims `gradients` gradients.
struct Product {
    gradients: usize,
}

impl Function for Product {
    fn name(&self) -> &str {
        "ProductBackward"
    }

    fn forward(&self, inputs: &[&Tensor]) -> Result<(Tensor, Vec<Tensor>)> {
        Ok((
            inputs[0].mul(inputs[1])?,
            vec![inputs[1].clone(), inputs[0].clone()],
        ))
    }

    fn backward(&self, gradient: &Tensor, saved: &[Tensor]) -> Result<Vec<Option<Tensor>>> {
        saved
            .iter()
            .take(self.gradients)
            .map(|other| gradient.mul(other).map(Some))
            .collect()
    }
}

mod function {
    use super::*;

    #[test]
    fn sends_each_gradient_to_its_own_input() -> Result<()> {
        for required in [[true, true], [true, false], [false, true]] {
            let a = leaf(&[2.0], &[]);
            let b = leaf(&[5.0], &[]);
            let inputs = [
                &a.requires_grad_(required[0])?,
                &b.requires_grad_(required[1])?,
            ];
            let case = case!("a * b at (2, 5), which require grad: {required:?}")
                .advice("Drop the gradients of the inputs that have no edge.");
            let product = case.ok(apply(Product { gradients: 2 }, &inputs));
            case.equal(
                Some("ProductBackward"),
                product.grad_fn().as_ref().map(|node| node.name()),
            );
            case.ok(product.backward());
            let expected = |n: usize| {
                if required[n] {
                    vec![[5.0, 2.0][n]]
                } else {
                    vec![]
                }
            };
            case.equal((expected(0), expected(1)), (grad_of(&a), grad_of(&b)));
        }
        Ok(())
    }

    #[test]
    fn checks_the_count_and_the_saved_tensors() -> Result<()> {
        let a = leaf(&[2.0], &[]);
        let b = zeros(&[])?;
        let product = apply(Product { gradients: 1 }, &[&a, &b])?;
        case!("one gradient for two inputs").refused(product.backward(), &["2 inputs"]);
        let product = apply(Product { gradients: 2 }, &[&a, &b])?;
        b.fill_(1)?;
        case!("a saved input that was overwritten").refused(product.backward(), &["written to"]);
        Ok(())
    }
}

mod double {
    use super::*;

    #[test]
    fn differentiates_through_saved_operands_and_results() -> Result<()> {
        let programs: [(&str, Program, f64, &str); 3] = [
            (
                "x * x",
                |t| t[0].mul(&t[0]),
                2.0,
                "`mul` saves its operands.",
            ),
            (
                "3 * x * x",
                |t| t[0].mul(3)?.mul(&t[0]),
                6.0,
                "The saved 3 is a constant.",
            ),
            (
                "exp(x)",
                |t| t[0].exp(),
                0.5_f64.exp(),
                "`exp` saves its result, whose node is `owner`.",
            ),
        ];
        for (name, program, expected, advice) in programs {
            let x = leaf(&[0.5], &[]);
            let case = case!("the second derivative of {name} at 0.5").advice(advice);
            let y = program(std::slice::from_ref(&x))?;
            let first = case.ok(grad(&[(&y, None)], &[&x], Graph::Create)).remove(0);
            case.ok(case.ok(first.ok_or("no gradient")).backward());
            case.close(&[expected], &grad_of(&x), 1e-12);
        }
        Ok(())
    }
}

mod together {
    use super::*;

    #[test]
    fn writes_views_and_functions_have_second_derivatives() {
        let programs: [(&str, Program); 3] = [
            ("y = exp(x); z = -y; z[0] *= w; z * z", |t| {
                let z = t[0].exp()?.neg()?;
                z.select(0, 0)?.mul_(&t[1])?;
                z.mul(&z)
            }),
            ("a custom product", |t| {
                apply(Product { gradients: 2 }, &[&t[0].exp()?, &t[1]])
            }),
            ("softmax(x) @ w", |t| t[0].softmax(1)?.matmul(&t[1])),
        ];
        for (name, program) in programs {
            case!("{name}").ok(gradgradcheck(program, &x_and_w()));
        }
    }

    #[test]
    fn hooks_see_and_change_a_whole_gradient() -> Result<()> {
        let x = leaf(&[3.0], &[]);
        let seen = Arc::new(Mutex::new(Vec::new()));
        let y = x.mul(2)?;
        let log = seen.clone();
        y.retain_grad()?;
        y.register_hook(|gradient| gradient.mul(100).map(Some))?
            .remove();
        y.register_hook(move |gradient| {
            log.lock().unwrap().push(gradient.item::<f64>()?);
            gradient.neg().map(Some)
        })?;
        y.mul(&y)?.backward()?;
        let case = case!("y = 2 * x at x = 3, with a hook that negates, in y * y");
        case.equal(vec![12.0], seen.lock().unwrap().clone());
        case.equal((vec![-12.0], vec![-24.0]), (grad_of(&y), grad_of(&x)));
        Ok(())
    }

    #[test]
    fn grad_runs_only_what_it_needs_and_fills_in_no_leaf() -> Result<()> {
        let x = leaf(&[3.0], &[]);
        let unused = leaf(&[1.0], &[]);
        let y = x.mul(&x)?;
        let found = grad(&[(&y.mul(5)?, None)], &[&y, &unused], Graph::Free)?;
        let found: Vec<_> = found
            .iter()
            .map(|g| g.as_ref().map(|g| g.item::<f64>().unwrap()))
            .collect();
        let case = case!("the gradients of y and of a stranger in 5 * y, where y = x * x");
        case.equal((vec![Some(5.0), None], vec![]), (found, grad_of(&x)));
        case.ok(y.backward());
        Ok(())
    }
}
