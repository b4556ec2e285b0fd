let _not_yet_used = (ops, |dims: &[i64]| dims.to_ints());
