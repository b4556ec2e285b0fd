//! Chapter 14: the backward graph, and the engine that walks it.

#[path = "support/leaves.rs"]
mod leaves;

use std::sync::{Arc, Mutex};

use exercises::{case, random_f64};
use leaves::{grad_of, leaf};
use minitorch::autograd::*;
use minitorch::dispatch::Key;
use minitorch::library::Overload;
use minitorch::{DType, Result, Tensor};

fn random_leaf(seed: u64, sizes: &[usize]) -> Tensor {
    leaf(&random_f64(seed, sizes.iter().product()), sizes)
}

/// Doubles `x` forty times, so that 2^40 paths lead through 40 nodes.
fn doubled(x: &Tensor) -> Result<Tensor> {
    (0..40).try_fold(x.clone(), |y, _| y.add(&y))
}

mod record {
    use super::*;

    fn graph(node: &Node) -> String {
        let next: Vec<_> = node.next().iter().map(|node| graph(node)).collect();
        format!("{}({})", node.name(), next.join(", "))
    }

    #[test]
    fn links_each_result_to_its_inputs() {
        let x = leaf(&[1.0, 2.0], &[2]);
        let case =
            case!("(x * 3).exp() + x").advice("Return what `finish` gives, not the plain output.");
        let y = case.ok(x.mul(3).and_then(|y| y.exp()?.add(&x)));
        let expected =
            "AddBackward0(ExpBackward0(MulBackward0(AccumulateGrad())), AccumulateGrad())";
        case.equal(
            Some(expected),
            y.grad_fn().map(|node| graph(&node)).as_deref(),
        );
        case.close(
            &[3_f64.exp() + 1.0, 6_f64.exp() + 2.0],
            &case.ok(y.to_vec::<f64>()),
            1e-12,
        );
    }

    #[test]
    fn does_not_record_what_a_kernel_does_inside() {
        let x = random_leaf(1, &[2, 3]);
        let case = case!("x.softmax(0), whose kernel transposes and copies")
            .advice("`below_autograd` keeps those calls out of the graph; `redispatch` does not.");
        let node = case.ok(x.softmax(0)).grad_fn();
        case.equal(
            Some("SoftmaxBackward0(AccumulateGrad())"),
            node.map(|node| graph(&node)).as_deref(),
        );
    }

    #[test]
    fn leaves_masks_and_indices_alone() {
        let x = leaf(&[1.0, -2.0], &[2]);
        for (what, result) in [("x > 0", x.gt(0)), ("x.argmax()", x.argmax(None))] {
            let case = case!("whether {what} requires grad").advice("Look at the output's dtype.");
            case.equal(false, case.ok(result).requires_grad());
        }
    }
}

mod dependencies {
    use super::*;

    #[test]
    fn counts_the_edges_into_each_node() -> Result<()> {
        let shared = leaf(&[1.0], &[]).exp()?;
        let square = shared.mul(&shared)?;
        let _elsewhere = shared.neg()?;
        let root = square.add(&shared)?.grad_fn().unwrap();
        let counts = count_dependencies(&root);
        let shared = shared.grad_fn().unwrap();
        let square = square.grad_fn().unwrap();
        for (name, node, expected) in [
            ("the sum", &root, None),
            ("s * s", &square, Some(&1)),
            ("s", &shared, Some(&3)),
            ("x", &shared.next()[0], Some(&1)),
        ] {
            case!("the node of {name} in s * s + s, where s = x.exp()")
                .advice("Count every edge, but follow a node's own edges only the first time.")
                .equal(expected, counts.get(&node.id()));
        }
        Ok(())
    }
}

mod accumulate {
    use super::*;

    #[test]
    fn keeps_the_first_and_adds_the_rest_in_place() -> Result<()> {
        let case = case!("the gradients [1, 2] and then [10, 20]");
        let mut total = None;
        let first = Tensor::from_slice(&[1.0, 2.0], &[2])?;
        let address = |tensor: &Tensor| tensor.storage().read(0, 0, |bytes| Ok(bytes.as_ptr()));
        let original = address(&first)?;
        case.ok(accumulate(&mut total, first));
        case.ok(accumulate(
            &mut total,
            Tensor::from_slice(&[10.0, 20.0], &[2])?,
        ));
        let total = case.ok(total.ok_or("`grad` is still None"));
        case.equal(vec![11.0, 22.0], total.to_vec()?);
        case.require(
            address(&total)? == original,
            "the first gradient's own storage",
            "a copy",
        );
        Ok(())
    }

    #[test]
    fn copies_a_first_gradient_that_it_may_not_write_to() -> Result<()> {
        let held = Tensor::ones([2, 2])?;
        for (what, first) in [
            ("that the caller holds too", held.clone()),
            ("that views the caller's tensor", held.view([2, 2])?),
            ("that is expanded", Tensor::ones(())?.expand([2, 2])?),
            ("that is transposed", Tensor::ones([2, 2])?.t()?),
            (
                "that is unshared, with strides [1, 2]",
                Tensor::ones([2, 2])?.t()?.deep_clone()?,
            ),
        ] {
            let case =
                case!("a first gradient {what}").advice("A plain `deep_clone` keeps the strides.");
            let mut total = None;
            case.ok(accumulate(&mut total, first));
            let total = case.ok(total.ok_or("`grad` is still None"));
            case.require(total.is_unshared(), "a copy", "the same elements");
            case.equal(&[2, 1][..], total.strides());
        }
        Ok(())
    }
}

mod engine {
    use super::*;

    #[test]
    fn applies_the_chain_rule() -> Result<()> {
        let x = leaf(&[0.5], &[]);
        let case = case!("(3 * x).exp() at x = 0.5");
        case.ok(x.mul(3)?.exp()?.backward());
        case.close(&[3.0 * 1.5_f64.exp()], &grad_of(&x), 1e-12);
        Ok(())
    }

    #[test]
    fn runs_a_node_only_when_all_its_gradients_are_in() -> Result<()> {
        let x = leaf(&[3.0], &[]);
        let case = case!("s + (s * 2).neg() * s, where s = x * x at x = 3")
            .advice("s is used three times. Its node must wait for all three, and get their sum.");
        let square = x.mul(&x)?;
        case.ok(square.add(square.mul(2)?.neg()?.mul(&square)?)?.backward());
        case.close(&[2.0 * 3.0 - 8.0 * 27.0], &grad_of(&x), 1e-12);

        let case = case!("y = y + y, forty times");
        let x = leaf(&[1.0], &[]);
        case.ok(doubled(&x)?.backward());
        case.close(&[2_f64.powi(40)], &grad_of(&x), 0.0);
        Ok(())
    }

    #[test]
    fn does_not_write_to_a_gradient_that_others_share() -> Result<()> {
        let x = leaf(&[1.0], &[]);
        let y = leaf(&[1.0], &[]);
        let case = case!("the gradients of x and y in (x + y) + (x + x)").advice(
            "`add` sends one tensor to both inputs. Leave the summing to `InputBuffer::add`.",
        );
        case.ok(x.add(&y)?.add(x.add(&x)?)?.backward());
        case.equal((vec![3.0], vec![1.0]), (grad_of(&x), grad_of(&y)));
        Ok(())
    }

    #[test]
    fn keeps_the_gradients_of_several_results_apart() -> Result<()> {
        let x = leaf(&[2.0, 3.0, 5.0], &[3]);
        let case = case!("a * b * b, where (a, b, unused) = x.unbind() at x = [2, 3, 5]")
            .advice("The three share a node. Add each gradient at the edge's `input_nr`.");
        let pieces = x.unbind()?;
        case.ok((&pieces[0] * &pieces[1] * &pieces[1])?.backward());
        case.close(&[9.0, 12.0, 0.0], &grad_of(&x), 0.0);
        Ok(())
    }

    #[test]
    fn does_not_wait_for_ever_along_an_edge_that_carries_nothing() -> Result<()> {
        let blocked = Overload::define("ch14::blocked(Tensor x) -> Tensor")?;
        blocked.register(Key::Cpu, |call| {
            Ok([call.arg::<&Tensor>(0)?.deep_clone()?]
                .into_iter()
                .collect())
        })?;
        register_derivative(blocked.operator(), |node, call| {
            node.inputs([Some(call.arg(0)?)], |_, _, _| Ok([None]));
            Ok(())
        })?;
        let x = leaf(&[3.0], &[]);
        let case = case!("blocked(x) + x * x at x = 3, where `blocked` sends back `None`")
            .advice("An edge that carries `None` still counts as an arrival.");
        let copy = blocked.call(&[(&x).into()], &[])?.remove(0);
        case.ok((copy + &x * &x)?.backward());
        case.close(&[6.0], &grad_of(&x), 0.0);
        Ok(())
    }

    #[test]
    fn runs_the_latest_of_the_ready_nodes_first() -> Result<()> {
        let x = leaf(&[3.0], &[]);
        let order = Arc::new(Mutex::new(Vec::new()));
        let mut terms = Vec::new();
        for name in ["a", "b", "c"] {
            let term = x.neg()?;
            let order = order.clone();
            term.register_hook(move |_| {
                order.lock().unwrap().push(name);
                Ok(None)
            })?;
            terms.push(term);
        }
        let case = case!("the order of the nodes of (c + a) + b, made in the order a, b, c")
            .advice("Let a `ReadyQueue` choose among the nodes that are ready.");
        case.ok((&terms[2] + &terms[0] + &terms[1])?.backward());
        case.equal(vec!["c", "b", "a"], order.lock().unwrap().clone());
        Ok(())
    }

    #[test]
    fn frees_the_graph_unless_it_is_retained() -> Result<()> {
        let x = leaf(&[2.0], &[]);
        let case = case!("x * x, backward twice");
        let y = x.mul(&x)?;
        case.ok(y.backward_with(None, Graph::Retain));
        case.ok(y.backward());
        case.close(&[8.0], &grad_of(&x), 0.0);
        case.refused(y.backward(), &["Graph::Retain"]);
        Ok(())
    }

    #[test]
    fn needs_no_stack_for_a_long_chain() {
        let walk = || -> Result<_> {
            let x = leaf(&[0.0], &[]);
            (0..5000)
                .try_fold(x.clone(), |y, _| y.unsqueeze(0)?.squeeze_dim(0))?
                .backward()?;
            Ok(grad_of(&x))
        };
        let thread = std::thread::Builder::new()
            .stack_size(512 << 10)
            .spawn(walk)
            .unwrap();
        let case = case!("a chain of 10,000 nodes");
        case.equal(
            vec![1.0],
            case.ok(thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
    }
}

mod unbroadcast {
    use super::*;

    #[test]
    fn sums_over_every_use_of_an_element() -> Result<()> {
        let incoming = Tensor::from_slice(&[1.0, 2.0, 3.0, 10.0, 20.0, 30.0], &[1, 2, 3])?;
        for (sizes, expected) in [
            (&[][..], &[66.0][..]),
            (&[3], &[11.0, 22.0, 33.0]),
            (&[2, 1], &[6.0, 60.0]),
            (&[1, 1, 3], &[11.0, 22.0, 33.0]),
            (&[2, 3], &[1.0, 2.0, 3.0, 10.0, 20.0, 30.0]),
        ] {
            let case = case!("sizes {sizes:?} expanded to [1, 2, 3], given [1, 2, 3, 10, 20, 30]")
                .advice("Sum over the dimensions added in front, and over those of size 1.");
            let x = random_leaf(2, sizes);
            case.ok(x
                .expand([1, 2, 3])?
                .backward_with(Some(&incoming), Graph::Free));
            case.equal(Some(sizes), x.grad().as_ref().map(Tensor::sizes));
            case.close(expected, &grad_of(&x), 0.0);
        }
        let case = case!("sizes [2, 1] expanded to [2, 0]")
            .advice("A size of 1 may be broadcast to 0, and is summed over then too.");
        let x = random_leaf(3, &[2, 1]);
        case.ok(x.expand([2, 0])?.sum()?.backward());
        case.close(&[0.0, 0.0], &grad_of(&x), 0.0);
        Ok(())
    }
}

mod mm {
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
        let total = case.ok(a.mm(&b)).sum()?;
        a.detach()?.fill_(0)?;
        case.ok(total.backward());
        case.close(&[2.0; 4], &grad_of(&a), 1e-12);
        Ok(())
    }
}

mod gradcheck {
    use super::*;

    #[test]
    fn takes_central_differences() {
        let f = |x: &[f64]| Ok(vec![x[0] * x[0] * x[1], 5.0 * x[1], x[0]]);
        let case = case!("f(x, y) = (x * x * y, 5 * y, x) at (3, 2), with a step of 0.5")
            .advice("Row i is for input i. Nudge it both ways, and put it back before the next.");
        let jacobian = case.ok(numerical_jacobian(&f, &[3.0, 2.0], 0.5));
        case.equal(vec![3, 3], jacobian.iter().map(Vec::len).collect());
        case.close(&[12.0, 0.0, 1.0, 9.0, 5.0, 0.0], &jacobian.concat(), 1e-12);
    }
}

mod together {
    use super::*;

    type Function = fn(&[Tensor]) -> Result<Tensor>;

    /// Functions of `a` `[2, 3]`, `b` `[3]` and `c` `[3, 2]` that use the commonest derivatives.
    const FUNCTIONS: &[(&str, Function)] = &[
        ("views", |t| {
            t[0].unsqueeze(0)?
                .permute([2, 0, 1])?
                .squeeze_dim(1)?
                .t()?
                .reshape([-1])
        }),
        ("parts", |t| t[0].slice_with(1, 0, None, 2)?.select(0, -1)),
        ("split", |t| {
            let pieces = t[0].split_with(2, 1)?;
            &pieces[0] * &pieces[1]
        }),
        ("add, sub", |t| {
            t[0].add_with(&t[1], 3)?.sub_with(t[2].t()?, 0.5)?.neg()
        }),
        ("mul, div", |t| t[0].mul(&t[1])?.div(t[2].t()?.exp()?)),
        ("log, sqrt", |t| t[0].exp()?.add(1)?.log()?.sqrt()),
        ("relu, where", |t| {
            t[0].relu()?.r#where(&t[2].t()?.gt(0)?, &t[1])
        }),
        ("lerp", |t| t[0].lerp(&t[1], 0.3)),
        ("addcmul", |t| t[1].addcmul_with(&t[0], &t[2].t()?, 2)),
        ("addcdiv", |t| {
            t[1].addcdiv_with(&t[0], &t[2].t()?.exp()?, -2)
        }),
        ("sum, mean", |t| {
            t[0].sum_dims([0])?
                .mul(t[2].mean_dims_with([1], true, None)?)?
                .mean()
        }),
        ("amax", |t| t[0].amax([1])),
        ("softmax", |t| t[0].softmax(0)?.add(t[0].log_softmax(1)?)),
        ("addmm", |t| t[1].addmm_with(&t[2], &t[2].t()?, 2, -3)),
        ("matmul", |t| t[0].matmul(&t[1])),
    ];

    #[test]
    fn the_given_derivatives_pass_gradcheck() {
        let inputs = [
            random_leaf(8, &[2, 3]),
            random_leaf(9, &[3]),
            random_leaf(10, &[3, 2]),
        ];
        for (name, function) in FUNCTIONS {
            case!("{name}").ok(gradcheck(function, &inputs));
        }
        let hidden_factor = |t: &[Tensor]| t[0].mul(t[0].detach()?);
        case!("x * x.detach()").refused(gradcheck(hidden_factor, &inputs), &["input 0"]);
    }
}
