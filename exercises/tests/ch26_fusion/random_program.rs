//! Functions made at random from a seed, with inputs of every dtype and layout.

use fastrand::Rng;
use minitorch::{DType, Device, Result, Scalar, Tensor};

use super::random;

/// Takes three tensors, a number and a dtype, and uses those that it needs.
type Operator = fn(&Tensor, &Tensor, &Tensor, Scalar, DType) -> Result<Tensor>;

/// Each line of the table becomes an `Operator`.
macro_rules! operators {
    (|$a:ident, $b:ident, $c:ident, $n:ident, $dtype:ident| $($body:expr),+ $(,)?) => {
        &[$(#[allow(unused_variables)] |$a, $b, $c, $n, $dtype| $body),+]
    };
}

/// These give the same bits on every device.
pub const EXACT: &[Operator] = operators! { |a, b, c, n, dtype|
    a.add(b), a.add(n), a.sub(b), a.mul(b), a.mul(n), a.neg(), a.relu(), a.floor(), a.maximum(b),
    a.lt(b), a.ge(n), a.eq(b), a.logical_not(), a.bitwise_xor(b), b.r#where(&a.gt(0)?, c),
    a.masked_fill(&b.lt(0)?, n), a.clamp_with(-1, n), a.to_dtype(dtype),
};

pub const OTHERS: &[Operator] = operators! { |a, b, c, n, dtype|
    a.add_with(b, n), a.div(b), a.div(n), a.floor_divide(n), a.remainder(b), a.pow(2), a.pow(n),
    a.pow(b), a.abs(), a.sign(), a.round(), a.reciprocal(), a.exp(), a.log1p(), a.sqrt(), a.rsqrt(),
    a.sin(), a.tanh(), a.erf(), a.sigmoid(), a.silu(), a.gelu(), a.gelu_with("tanh"), a.isnan(),
    a.logical_and(b), a.bitwise_not(), a.lerp(b, n), a.lerp_tensor(b, c), a.addcmul_with(b, c, n),
    a.addcdiv(b, c), a.conj(), a.full_like(n), a.deep_clone(), a.contiguous(),
    // Writes, views, and what cannot be fused.
    a.add_(b), a.mul_(n), a.relu_(), a.copy_(b), a.fill_(n), a.mul_out(b, c), a.lt_(b),
    a.transpose(0, -1), a.select(0, 0), a.unsqueeze(0), a.detach(), a.real(), a.sum_dims([0]),
};

const NUMBERS: [Scalar; 8] = {
    use Scalar::{Bool, Float, Int};
    [
        Int(3),
        Int(-2),
        Int(i64::MIN),
        Float(0.3),
        Float(-1.7),
        Float(0.5),
        Float(f64::INFINITY),
        Bool(true),
    ]
};

pub struct RandomProgram {
    seed: u64,
    sizes: Vec<usize>,
    steps: Vec<(Operator, [usize; 3], Scalar, DType)>,
    outputs: Vec<usize>,
}

impl RandomProgram {
    /// Makes a function of inputs that broadcast to `sizes`. Of the steps drawn it keeps those that
    /// succeed on the CPU.
    pub fn new(seed: u64, sizes: &[usize], operators: &[Operator], len: usize) -> Self {
        let mut program = Self {
            seed,
            sizes: sizes.to_vec(),
            steps: vec![],
            outputs: vec![],
        };
        let (mut rng, mut pool) = (Rng::with_seed(!seed), program.inputs(Device::Cpu));
        while program.steps.len() < len {
            // Mostly a recent tensor, so that chains form.
            let picks = [2, 5, 99].map(|reach| pool.len() - 1 - rng.usize(..pool.len().min(reach)));
            let (operator, number) = (
                operators[rng.usize(..operators.len())],
                NUMBERS[rng.usize(..8)],
            );
            let step = (
                operator,
                picks,
                number,
                DType::ALL[rng.usize(..DType::ALL.len())],
            );
            let [a, b, c] = picks.map(|index| &pool[index]);
            if let Ok(result) = operator(a, b, c, number, step.3) {
                pool.push(result);
                program.steps.push(step);
            }
        }
        program.outputs = (0..pool.len()).filter(|_| rng.u8(..4) == 0).collect();
        program.outputs.push(pool.len() - 1);
        program
    }

    /// Returns new inputs, the same each time.
    pub fn inputs(&self, device: Device) -> Vec<Tensor> {
        let mut rng = Rng::with_seed(self.seed);
        (0..4)
            .map(|index| self.input(&mut rng, index == 3, device).unwrap())
            .collect()
    }

    fn input(&self, rng: &mut Rng, is_whole: bool, device: Device) -> Result<Tensor> {
        let dtype = if rng.bool() {
            DType::F32
        } else {
            DType::ALL[rng.usize(..DType::ALL.len())]
        };
        let mut sizes = self.sizes.clone();
        if !is_whole && rng.bool() {
            sizes.drain(..rng.usize(..=sizes.len()));
            sizes
                .iter_mut()
                .filter(|_| rng.u8(..3) == 0)
                .for_each(|size| *size = 1);
        }
        let (is_turned, spare) = (
            sizes.len() > 1 && rng.u8(..4) == 0,
            rng.usize(..6).saturating_sub(3),
        );
        let mut stored = sizes.clone();
        stored
            .last_mut()
            .into_iter()
            .for_each(|last| *last += spare);
        if is_turned {
            stored.swap(0, sizes.len() - 1);
        }
        let x = random(rng.u64(..), &stored).mul(3)?.to_dtype(dtype)?;
        let Some(&last) = sizes.last() else {
            return Ok(x);
        };
        let x = x.to_device(device)?;
        (if is_turned { x.transpose(0, -1)? } else { x }).narrow(-1, spare, last)
    }

    pub fn run(&self, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
        let mut pool = inputs.to_vec();
        for &(operator, picks, number, dtype) in &self.steps {
            let [a, b, c] = picks.map(|index| &pool[index]);
            pool.push(operator(a, b, c, number, dtype)?);
        }
        Ok(self
            .outputs
            .iter()
            .map(|&index| pool[index].clone())
            .collect())
    }
}
