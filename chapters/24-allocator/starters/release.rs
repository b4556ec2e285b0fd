// This keeps nothing: `block` is freed when the function returns.
let stats = &mut self.lock().stats;
stats.allocated -= nbytes;
stats.reserved -= block.size;
