//! What the tests of the trainer share.

use std::cell::RefCell;
use std::sync::Once;

use minitorch::autograd::is_grad_enabled;
use minitorch::dispatch::{Call, Key, Outputs, including};
use minitorch::gpt::Gpt;
use minitorch::nn::Module;
use minitorch::{Device, Result, Tensor, dispatcher};

use crate::numbers;
use crate::tiny::tiny;
use crate::trainer::Trainer;

/// Returns five texts of seven tokens for the model of [`tiny`].
pub fn five_texts() -> Result<Tensor> {
    let tokens: Vec<i64> = (0..35).map(|at| (at * at + at / 3) % 19).collect();
    Tensor::from_slice(&tokens, &[5, 7])
}

/// Returns a trainer of the model of [`tiny`], with a learning rate of 0.01.
pub fn tiny_trainer(micro_batch: usize) -> Result<Trainer> {
    let mut trainer = Trainer::new(tiny(Device::Cpu)?.0, 0.01)?;
    trainer.micro_batch = micro_batch;
    Ok(trainer)
}

/// Returns the gradients of all the parameters, one after another. One that is absent counts as 0.
pub fn gradients(model: &Gpt) -> Vec<f64> {
    let of = |parameter: &Tensor| match parameter.grad() {
        Some(grad) => numbers(&grad),
        None => vec![0.0; parameter.numel()],
    };
    model.parameters().iter().flat_map(of).collect()
}

/// One forward pass through the model.
pub struct Pass {
    pub rows: usize,
    pub is_recorded: bool,
    /// Whether the token table had a gradient when the pass began.
    pub follows_backward: bool,
}

/// Runs `body`, and returns its result and the passes that it made.
pub fn with_passes<T>(body: impl FnOnce() -> T) -> (T, Vec<Pass>) {
    thread_local! {
        static PASSES: RefCell<Vec<Pass>> = const { RefCell::new(Vec::new()) };
    }
    fn note(call: &Call) -> Result<Outputs> {
        if call.operator.schema().name() == "aten::embedding" {
            let tokens: &Tensor = call.arg(1)?;
            let weight: &Tensor = call.arg(0)?;
            // The positions may be looked up too, in a table of another size.
            if weight.sizes()[0] == 19 {
                let pass = Pass {
                    rows: tokens.sizes()[0],
                    is_recorded: is_grad_enabled(),
                    follows_backward: weight.grad().is_some(),
                };
                PASSES.with_borrow_mut(|passes| passes.push(pass));
            }
        }
        call.redispatch()
    }
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| dispatcher().register_fallback(Key::UserMode, note).unwrap());
    let result = including(Key::UserMode, body);
    (result, PASSES.take())
}
