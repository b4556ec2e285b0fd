use super::interface::FlopCounter;

/// Returns a counter that has counted nothing.
pub fn new_counter() -> Box<dyn FlopCounter> {
    minitorch::unsolved("allocator/flop-counter", ())
}
