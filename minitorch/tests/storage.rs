//! Safe code cannot deadlock on a storage, or alias a kernel's output.
#![cfg(feature = "nn")]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

use minitorch::layout::Layout;
use minitorch::ops::launch::with_operands;
use minitorch::storage::Buffer;
use minitorch::{DType, Device, Result, Tensor};

/// Returns elements `start..end` of the vector `x` in a storage of their own, as an export to
/// NumPy and an import from it would.
fn borrow(x: &Tensor, start: usize, end: usize) -> Result<Tensor> {
    let size = x.dtype().size();
    let address = x.storage().expose()?.expect("it is in main memory") + start * size;
    let data = NonNull::new(std::ptr::with_exposed_provenance_mut(address)).unwrap();
    // SAFETY: the bytes lie in an exposed storage, which the owner keeps alive.
    let buffer = unsafe { Buffer::foreign(data, (end - start) * size, Box::new(x.clone())) };
    Tensor::from_buffer(buffer, x.dtype(), &[end - start])
}

fn numbers(len: usize) -> Vec<f32> {
    (0..len).map(|i| (i * 37 % 101) as f32).collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let error = result.err().expect("an error").to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn using_a_tensor_inside_a_closure_is_an_error() -> Result<()> {
    let x = Tensor::arange(0, 3)?;
    let other = Tensor::arange(5, 8)?;
    let try_everything = || {
        for tensor in [&x, &other] {
            assert_refused(tensor.add_(1), "deadlock");
            assert_refused(tensor.to_vec::<i64>(), "deadlock");
            assert_refused(tensor.storage().write(0, &[1]), "deadlock");
            assert_refused(tensor.storage().expose(), "deadlock");
            assert!(tensor.to_string().contains("tensor("));
        }
        Ok(())
    };
    x.storage().read(0, 8, |_| try_everything())?;
    with_operands::<[u8], _, _, _>([], [&x], |[], [_]| try_everything())?;
    assert_eq!(x.add_(&other)?.to_vec::<i64>()?, [5, 7, 9]);
    Ok(())
}

#[test]
fn a_panic_in_a_closure_releases_all_its_locks() -> Result<()> {
    let x = Tensor::arange(0, 3)?;
    let borrowed = borrow(&x, 0, 3)?;
    let panics = || {
        with_operands::<[u8], (), _, _>([], [&x], |[], [_]| {
            std::panic::resume_unwind(Box::new("a planned panic"))
        })
    };
    assert!(catch_unwind(AssertUnwindSafe(panics)).is_err());
    assert_eq!(borrowed.add_(&x)?.to_vec::<i64>()?, [0, 2, 4]);
    Ok(())
}

#[test]
fn several_outputs_arrive_in_the_order_given() -> Result<()> {
    let byte = |value: u8| Tensor::from_slice(&[value], &[1]);
    let tensors = [byte(0)?, byte(0)?, byte(0)?];
    let input = byte(10)?;
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let outputs = order.map(|place| &tensors[place]);
        with_operands::<[u8], _, _, _>([&input, &input], outputs, |[a, b], outputs| {
            for (place, out) in outputs.into_iter().enumerate() {
                out.memory[0] = a.memory[0] + b.memory[0] + place as u8;
            }
            Ok(())
        })?;
        assert_eq!(outputs.map(|x| x.item::<u8>().unwrap()), [20, 21, 22]);
    }
    assert_eq!(tensors.map(|x| x.storage().version()), [3, 3, 3]);
    assert_eq!(input.storage().version(), 0);
    Ok(())
}

#[test]
fn no_kernel_gets_an_output_that_overlaps_another_operand() -> Result<()> {
    let x = Tensor::arange(0, 6)?;
    let version = x.storage().version();
    let front = borrow(&x, 0, 3)?;
    let middle = borrow(&x, 2, 5)?;
    let back = borrow(&x, 3, 6)?;
    let read = |a, b| with_operands::<[u8], _, _, _>([a], [b], |_, _| Ok(()));
    let write = |a, b| with_operands::<[u8], _, _, _>([], [a, b], |_, _| Ok(()));
    for (a, b) in [(&x, &x), (&x, &front), (&back, &x), (&front, &middle)] {
        assert!(a.storage().overlaps(b.storage()));
        assert_refused(read(a, b), "overlaps");
        assert_refused(write(a, b), "overlaps");
        assert_refused(a.storage().copy_from(0, b.storage(), 8, 8), "overlaps");
    }
    assert_eq!(x.storage().version(), version);
    assert!(!front.storage().overlaps(back.storage()));
    read(&front, &back)?;
    write(&front, &back)
}

#[test]
fn storages_over_the_same_memory_are_read_before_they_are_written() -> Result<()> {
    let before = numbers(4097);
    let x = Tensor::from_slice(&before, &[4097])?;
    let w = Tensor::zeros([4096])?.requires_grad_(true)?;
    // A product saves its operands, and must keep a copy of the one that it overwrites.
    let target = borrow(&x, 1, 4097)?.add_(&w)?;
    target.mul_(borrow(&x, 0, 4096)?)?.sum()?.backward()?;

    let products: Vec<f32> = before.windows(2).map(|pair| pair[0] * pair[1]).collect();
    assert_eq!(x.to_vec::<f32>()?[1..], products);
    assert_eq!(w.grad().unwrap().to_vec::<f32>()?, before[..4096]);
    Ok(())
}

#[test]
fn a_scatter_reads_a_borrowed_index_and_source_before_it_writes() -> Result<()> {
    let x = Tensor::from_slice(&[1_i64, 2, 3, 4, 0], &[5])?;
    let borrowed = borrow(&x, 0, 5)?;
    x.scatter_add_(0, &borrowed, &borrowed)?;
    assert_eq!(x.to_vec::<i64>()?, [1, 3, 5, 7, 4]);
    Ok(())
}

#[test]
fn threads_that_write_the_same_memory_through_different_storages_take_turns() -> Result<()> {
    let x = Tensor::zeros([2053])?;
    let handles = [x.clone(), borrow(&x, 0, 2053)?, borrow(&x, 0, 2053)?];
    std::thread::scope(|scope| {
        for handle in &handles {
            scope.spawn(move || {
                for _ in 0..100 {
                    let seen = handle.add_(1).unwrap().to_vec::<f32>().unwrap();
                    assert!(seen.iter().all(|&value| value == seen[0]), "a torn write");
                }
            });
        }
    });
    assert_eq!(x.to_vec::<f32>()?, [300.0; 2053]);
    Ok(())
}

#[test]
fn memory_that_another_library_can_reach_is_not_unshared() -> Result<()> {
    let x = Tensor::allocate(Layout::contiguous(&[3])?, DType::F32, Device::Cpu)?;
    assert!(x.is_unshared());
    assert!(!borrow(&x, 0, 3)?.is_unshared());
    assert!(!x.is_unshared());
    Ok(())
}
