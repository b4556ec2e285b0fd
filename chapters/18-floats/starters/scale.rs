// Every scale is 1.
x.abs()?.sum_dims_with(dims, true, None)?.ones_like()
