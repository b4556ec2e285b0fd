use super::*;

fn check<T: Element>(values: &[T], sizes: &[usize], bytes: &[u8]) {
    let case = case!(
        "{} values of {} with sizes {sizes:?}",
        values.len(),
        T::DTYPE
    );
    let tensor = case
        .clone()
        .advice("The buffer's length counts bytes, and must be just enough for the values.")
        .ok(Tensor::from_slice(values, sizes));
    case.equal(T::DTYPE, tensor.dtype());
    case.equal(&Layout::contiguous(sizes).unwrap(), tensor.layout());
    let storage = tensor.storage();
    let stored = storage.read(0, storage.nbytes(), |bytes| Ok(bytes.to_vec()));
    case.equal(bytes, &case.ok(stored));
}

#[test]
fn stores_the_values_in_order() {
    check(&[7_u8, 200, 3], &[3], &[7, 200, 3]);
    check(&[true, false, true], &[1, 3], &[1, 0, 1]);
    let floats = [1.5_f32, -2.0, 0.1, 8.0, 1e9, -0.0];
    check(&floats, &[2, 3], bytemuck::cast_slice(&floats));
    let large = i64::MAX - 1;
    check(&[large], &[], &large.to_ne_bytes());
    check::<f64>(&[], &[2, 0], &[]);
}

#[test]
fn refuses_sizes_that_do_not_fit_the_values() {
    for sizes in [[2, 2], [2, 3]] {
        let tensor = Tensor::from_slice(&[4_u8, 1, 9, 7, 2], &sizes).map(|_| "a tensor");
        case!("5 values with sizes {sizes:?}")
            .advice("Size the buffer by the values, so that `from_buffer` can compare.")
            .refused(tensor, &["got 5"]);
    }
}
