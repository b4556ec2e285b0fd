let products = query.unsqueeze(-2)?.mul(key.unsqueeze(-3)?)?;
let weights = to_weights(&products.sum_dims([-1])?.mul(scale)?)?;
let weighted_values = weights.unsqueeze(-1)?.mul(value.unsqueeze(-3)?)?;
weighted_values.sum_dims([-2])
