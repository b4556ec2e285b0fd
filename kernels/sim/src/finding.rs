//! What the simulator says about a faulty kernel.

use std::fmt;

/// The kinds of fault that the simulator finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// An access outside a buffer or an array, or through a pointer to nothing.
    OutOfBounds,
    /// An access at an address that is no multiple of its type's alignment.
    Misaligned,
    /// An access to a buffer that has been freed.
    UseAfterFree,
    /// An access to another device's buffer.
    WrongDevice,
    /// A read of memory that nothing wrote.
    UnwrittenRead,
    /// Two threads access the same memory in no fixed order, and one of them writes.
    Race,
    /// The threads of a block do not all reach the same `__syncthreads()`.
    DivergentBarrier,
    /// Threads wait for each other for ever.
    Deadlock,
    /// A warp function's mask does not match the lanes that take part.
    WarpMask,
    /// A block runs on and on.
    EndlessLoop,
    /// Calls nest deeper than a thread's stack allows.
    StackOverflow,
    /// An integer is divided by zero.
    DivisionByZero,
    /// An `assert` fails.
    Assertion,
    /// A GPU would refuse these launch settings.
    InvalidLaunch,
    /// The processor refused an instruction of the kernel.
    Crash,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfBounds => "out-of-bounds access",
            Self::Misaligned => "misaligned access",
            Self::UseAfterFree => "use after free",
            Self::WrongDevice => "another device's pointer",
            Self::UnwrittenRead => "read of unwritten memory",
            Self::Race => "race",
            Self::DivergentBarrier => "divergent barrier",
            Self::Deadlock => "deadlock",
            Self::WarpMask => "wrong warp mask",
            Self::EndlessLoop => "endless loop",
            Self::StackOverflow => "stack overflow",
            Self::DivisionByZero => "division by zero",
            Self::Assertion => "failed assertion",
            Self::InvalidLaunch => "invalid launch",
            Self::Crash => "crash",
        })
    }
}

/// A line of a kernel's source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Line {
    /// The name that the file was given in its [`Source`](crate::Source).
    pub file: String,
    /// Counted from 1.
    pub number: usize,
    /// What the line says, without its indentation.
    pub text: String,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.number)
    }
}

/// One thread's part in a fault.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Witness {
    /// Its `blockIdx`.
    pub block: [u32; 3],
    /// Its `threadIdx`.
    pub thread: [u32; 3],
    /// What it does, such as "writes".
    pub action: &'static str,
    /// Where it does so, if that is known.
    pub line: Option<Line>,
    /// The calls that led to that line, the latest first.
    pub callers: Vec<Line>,
}

/// A fault in a kernel, with the threads and lines involved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of fault it is.
    pub fault: Fault,
    /// The kernel's name.
    pub kernel: String,
    /// What happened.
    pub message: String,
    /// The thread that met the fault, then the other one if it took two. None for a launch that
    /// never started.
    pub witnesses: Vec<Witness>,
    /// What to look at or change.
    pub advice: &'static str,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} in kernel `{}`: {}",
            self.fault, self.kernel, self.message
        )?;
        for Witness {
            block: [bx, by, bz],
            thread: [x, y, z],
            action,
            line,
            callers,
        } in &self.witnesses
        {
            let who = format!("block ({bx}, {by}, {bz}), thread ({x}, {y}, {z}) {action}");
            match line {
                Some(line) => writeln!(f, "  {line}: {who}\n      {}", line.text)?,
                None => writeln!(f, "  {who}")?,
            }
            for caller in callers {
                writeln!(f, "    called from {caller}: {}", caller.text)?;
            }
        }
        f.write_str(self.advice)
    }
}
