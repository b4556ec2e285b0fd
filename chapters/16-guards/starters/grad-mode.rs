pub struct GradModeGuard {
    _thread: ThisThread,
}

impl GradModeGuard {
    /// Turns recording on or off.
    pub fn new(enabled: bool) -> Self {
        ENABLED.set(enabled);
        Self {
            _thread: PhantomData,
        }
    }
}

impl Drop for GradModeGuard {
    fn drop(&mut self) {
        ENABLED.set(true);
    }
}
