// No cache yet: every request goes to the system for its exact size.
let memory = self.ask_system(|| system(nbytes))?;
let stats = &mut self.lock().stats;
stats.misses += 1;
stats.reserved += nbytes;
stats.allocated += nbytes;
stats.peak_allocated = stats.peak_allocated.max(stats.allocated);
stats.peak_reserved = stats.peak_reserved.max(stats.reserved);
let block = Block {
    memory,
    size: nbytes,
    stream,
};
Ok(Loan { block, nbytes })
