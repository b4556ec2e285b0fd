//! The ways in which a CUDA kernel fails, so that a test can keep its advice for the one it fits.

/// What a failure shows about a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// The kernel does not compile.
    CompileError,
    /// It ran, and a result is wrong.
    WrongValue,
    /// Two threads use one address in no fixed order.
    Race,
    /// It reads or writes outside an array.
    OutOfBounds,
    /// It reads memory that nothing has written.
    UnwrittenRead,
    /// Some threads never reach a barrier or a warp's instruction.
    MissingThreads,
}

impl Symptom {
    /// Recognises the symptom in the `got` half of a failure.
    pub(crate) fn of(got: &str) -> Option<Self> {
        let signs = [
            (" does not compile:", Self::CompileError),
            ("race in kernel", Self::Race),
            ("out-of-bounds access in kernel", Self::OutOfBounds),
            ("unwritten memory in kernel", Self::UnwrittenRead),
            ("divergent barrier in kernel", Self::MissingThreads),
            ("deadlock in kernel", Self::MissingThreads),
            ("wrong warp mask in kernel", Self::MissingThreads),
            (" elements differ)", Self::WrongValue),
        ];
        let (_, symptom) = signs.into_iter().find(|(sign, _)| got.contains(sign))?;
        Some(symptom)
    }
}
