//! Tensors that share storage, across views and threads, and graphs that share nodes.
#![cfg(feature = "nn")]

use minitorch::{Result, Tensor};

#[test]
fn threads_that_write_each_other_s_inputs_neither_deadlock_nor_lose_a_write() -> Result<()> {
    let tensors = [
        Tensor::zeros([257])?,
        Tensor::zeros([257])?,
        Tensor::zeros([257])?,
    ];
    std::thread::scope(|scope| {
        for thread in 0..6 {
            let [a, b, c] = [0, 1, 2].map(|n| &tensors[(thread + n) % 3]);
            scope.spawn(move || {
                for _ in 0..200 {
                    a.addcmul_with_(b, c, 0).and_then(|a| a.add_(1)).unwrap();
                }
            });
        }
    });
    for tensor in &tensors {
        assert_eq!(tensor.to_vec::<f32>()?, [400.0; 257]);
    }
    Ok(())
}

#[test]
fn one_part_of_a_storage_can_be_added_to_another() -> Result<()> {
    let x = Tensor::arange(0, 6)?;
    x.slice_with(0, 0, None, 2)?
        .add_(x.slice_with(0, 1, None, 2)?)?;
    assert_eq!(x.to_vec::<i64>()?, [1, 1, 5, 3, 9, 5]);
    x.narrow(0, 3, 3)?
        .copy_(&x.narrow(0, 0, 3)?)?
        .mul_(x.narrow(0, 3, 3)?)?;
    assert_eq!(x.to_vec::<i64>()?, [1, 1, 5, 1, 1, 25]);
    Ok(())
}

/// PyTorch once overflowed the stack here: <https://github.com/pytorch/pytorch/issues/5534>.
#[test]
fn a_chain_of_a_million_nodes_runs_backward_and_drops() -> Result<()> {
    let x = Tensor::ones(())?.requires_grad_(true)?;
    let y = (0..1_000_000).try_fold(x.clone(), |y, _| y.view(()))?;
    y.backward()?;
    drop(y);
    assert_eq!(x.grad().expect("a gradient").item::<f32>()?, 1.0);
    Ok(())
}

#[test]
fn long_chains_that_save_tensors_and_write_to_views_drop_on_a_small_stack() {
    let build_and_drop = || -> Result<()> {
        let x = Tensor::ones([1])?.requires_grad_(true)?;
        let y = (0..10_000).try_fold(x.clone(), |y, _| y.mul(&x))?;
        (0..5000).try_for_each(|_| y.select(0, 0)?.mul_(x.select(0, 0)?).map(drop))?;
        assert_eq!(y.item::<f32>()?, 1.0);
        Ok(())
    };
    let thread = std::thread::Builder::new()
        .stack_size(512 << 10)
        .spawn(build_and_drop);
    thread.unwrap().join().unwrap().unwrap();
}

#[test]
fn threads_that_share_a_leaf_add_all_their_gradients() -> Result<()> {
    let weight = Tensor::ones([3])?.requires_grad_(true)?;
    let shared_view = weight.unsqueeze(0)?;
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..50 {
                    let loss = shared_view.mul(2).and_then(|y| y.sum()).unwrap();
                    loss.backward_with(None, minitorch::autograd::Graph::Retain)
                        .unwrap();
                }
            });
        }
    });
    assert_eq!(
        weight.grad().expect("a gradient").to_vec::<f32>()?,
        [400.0; 3]
    );
    Ok(())
}

#[test]
fn a_hook_may_remove_another_as_it_is_dropped() -> Result<()> {
    struct Remover(Option<minitorch::autograd::HookHandle>);
    impl Drop for Remover {
        fn drop(&mut self) {
            self.0.take().into_iter().for_each(|handle| handle.remove());
        }
    }

    let x = Tensor::ones([2])?;
    x.requires_grad_(true)?;
    let remover = Remover(Some(x.register_hook(|grad| grad.mul(10).map(Some))?));
    let holder = x.register_hook(move |_| {
        let _held = &remover;
        Ok(None)
    })?;
    holder.remove();
    x.mul(3)?.sum()?.backward()?;
    assert_eq!(x.grad().unwrap().to_vec::<f32>()?, [3.0, 3.0]);
    Ok(())
}
