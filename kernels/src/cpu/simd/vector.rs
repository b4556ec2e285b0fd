//! A register's worth of numbers: PyTorch's `Vectorized<T>`.
//!
//! The methods are inlined only in optimised builds. In the others each is compiled once and
//! called, which keeps the wait between saving a kernel and seeing its tests short.

#[cfg(target_arch = "x86_64")]
use std::any::Any;
use std::fmt;
use std::ops::{Add, BitOr, Div, Mul, Neg, Not, Sub};

use pulp::Simd;

use super::number::{Float, FloatInstructions, Instructions, Number};

/// [`LANES`](Self::LANES) numbers, on all of which `+`, `-`, `*` and `/` act at once.
#[derive(Clone, Copy)]
pub struct Vector<T: Number, S: Simd> {
    simd: S,
    lanes: T::Lanes<S>,
}

/// A yes or no for each lane. `|` and `!` act on all of them at once.
#[derive(Clone, Copy)]
pub struct Mask<T: Number, S: Simd> {
    simd: S,
    lanes: T::Mask<S>,
}

impl<T: Number, S: Simd> Vector<T, S> {
    /// How many numbers a vector holds: for `f32`, 16 with AVX-512, 8 with AVX2, 4 with NEON, or 1.
    pub const LANES: usize = size_of::<T::Lanes<S>>() / size_of::<T>();

    /// Puts `value` in every lane.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn splat(simd: S, value: T) -> Self {
        Self {
            simd,
            lanes: T::splat(simd, value),
        }
    }

    /// Loads the first `LANES` elements of `from`. Panics if there are fewer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn load(simd: S, from: &[T]) -> Self {
        let mut vector = Self {
            simd,
            lanes: bytemuck::Zeroable::zeroed(),
        };
        vector.as_mut_slice().copy_from_slice(&from[..Self::LANES]);
        vector
    }

    /// Loads as much of `from` as fits, and puts `fill` in the lanes that are left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn load_partial(simd: S, from: &[T], fill: T) -> Self {
        let from = &from[..from.len().min(Self::LANES)];
        let choices = (T::load_first(simd, from), T::splat(simd, fill));
        Self {
            simd,
            lanes: T::select(simd, T::first_lanes(simd, from.len()), choices),
        }
    }

    /// Stores into the first `LANES` elements of `to`. Panics if there are fewer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn store(self, to: &mut [T]) {
        to[..Self::LANES].copy_from_slice(self.as_slice());
    }

    /// Stores as many lanes as `to` has room for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store_partial(self, to: &mut [T]) {
        let len = to.len().min(Self::LANES);
        T::store_first(self.simd, &mut to[..len], self.lanes);
    }

    /// Returns the token for [`splat`](Self::splat) and [`load`](Self::load).
    #[inline(always)]
    pub fn simd(self) -> S {
        self.simd
    }

    /// Returns the lanes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn as_slice(&self) -> &[T] {
        bytemuck::must_cast_slice(std::slice::from_ref(&self.lanes))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn as_mut_slice(&mut self) -> &mut [T] {
        bytemuck::must_cast_slice_mut(std::slice::from_mut(&mut self.lanes))
    }

    /// Applies a scalar function to one lane after another: the slow way, for what has no other.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn map(mut self, function: impl Fn(T) -> T) -> Self {
        for lane in self.as_mut_slice() {
            *lane = function(*lane);
        }
        self
    }

    /// Returns `self * factor + addend`, rounded once where the processor can.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self {
            lanes: T::mul_add(self.simd, (self.lanes, factor.lanes), addend.lanes),
            ..self
        }
    }

    /// Says where `self == other`. A NaN equals nothing, not even itself.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn equal(self, other: Self) -> Mask<T, S> {
        Mask {
            simd: self.simd,
            lanes: T::equal(self.simd, (self.lanes, other.lanes)),
        }
    }

    /// Says where `self < other`: never where either is NaN.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn less(self, other: Self) -> Mask<T, S> {
        Mask {
            simd: self.simd,
            lanes: T::less(self.simd, (self.lanes, other.lanes)),
        }
    }

    /// Says where `self <= other`: never where either is NaN.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn less_or_equal(self, other: Self) -> Mask<T, S> {
        Mask {
            simd: self.simd,
            lanes: T::less_or_equal(self.simd, (self.lanes, other.lanes)),
        }
    }

    /// Says where a lane is NaN: nowhere, for integers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_nan(self) -> Mask<T, S> {
        !self.equal(self)
    }

    /// Moves each lane `by` places up. Those that fall off the end come back in at lane 0.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rotate(self, by: usize) -> Self {
        Self {
            lanes: T::rotate(self.simd, self.lanes, by),
            ..self
        }
    }

    /// Combines the lanes into one number, half of them with the other half at each step.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reduce(mut self, combine: impl Fn(Self, Self) -> Self) -> T {
        for step in 0..Self::LANES.ilog2() {
            self = combine(self, self.rotate(1 << step));
        }
        self.as_slice()[0]
    }
}

impl<T: Float, S: Simd> Vector<T, S> {
    /// Returns the square roots.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn sqrt(self) -> Self {
        Self {
            lanes: T::sqrt(self.simd, self.lanes),
            ..self
        }
    }

    /// Returns `e` to the power of each lane. For `f32` this is
    /// [`elementwise::exp`](crate::cpu::elementwise::exp).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn exp(self) -> Self {
        T::exp(self)
    }
}

impl<S: Simd> Vector<f32, S> {
    /// 1.5 * 2^23. Floats of this size are whole numbers, so adding it rounds, and leaves the
    /// whole number in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;

    /// Rounds lanes below 2^22 in size to the nearest whole number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn round(self) -> Self {
        let rounder = Self::splat(self.simd, Self::ROUNDER);
        (self + rounder) - rounder
    }

    /// Returns `self * 2^n`, for whole numbers `n` from -252 to 254.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn times_two_to_the(self, n: Self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = (&self.simd as &dyn Any).downcast_ref::<pulp::x86::V4>() {
            let [x, n] = [bytemuck::cast(self.lanes), bytemuck::cast(n.lanes)];
            return Self {
                lanes: bytemuck::cast(simd.avx512f._mm512_scalef_ps(x, n)),
                ..self
            };
        }
        // A single `f32` cannot hold so wide a range of powers, but two factors can.
        let half = (n * Self::splat(self.simd, 0.5)).round();
        self * half.power_of_two() * (n - half).power_of_two()
    }

    /// Returns `(m, n)` such that `self` is `m * 2^n`, with `m` from `sqrt(1/2)` to `sqrt(2)`.
    /// The lanes must be positive, finite and not subnormal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::cpu) fn split(self) -> (Self, Self) {
        const LOWEST: u32 = std::f32::consts::FRAC_1_SQRT_2.to_bits();
        let simd = self.simd;
        let bits = bytemuck::cast(self.lanes);
        // Moving the lowest `m` up to 1 leaves `n + 127` in the exponent field.
        let moved = simd.add_u32s(bits, simd.splat_u32s(1_f32.to_bits() - LOWEST));
        let fraction = simd.and_u32s(moved, simd.splat_u32s((1 << 23) - 1));
        let m = simd.add_u32s(fraction, simd.splat_u32s(LOWEST));
        let exponent = simd.wrapping_dyn_shr_u32s(moved, simd.splat_u32s(23));
        let biased = simd.add_u32s(exponent, simd.splat_u32s(Self::ROUNDER.to_bits()));
        let biased = Self {
            simd,
            lanes: bytemuck::cast(biased),
        };
        (
            Self {
                simd,
                lanes: bytemuck::cast(m),
            },
            biased - Self::splat(simd, Self::ROUNDER + 127.0),
        )
    }

    /// Builds 2^self by writing `self + 127` into a float's exponent field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn power_of_two(self) -> Self {
        let simd = self.simd;
        let biased = self + Self::splat(simd, Self::ROUNDER + 127.0);
        let bits = simd.wrapping_dyn_shl_u32s(bytemuck::cast(biased.lanes), simd.splat_u32s(23));
        Self {
            simd,
            lanes: bytemuck::cast(bits),
        }
    }
}

impl<T: Number, S: Simd> Mask<T, S> {
    /// Takes each lane from `yes` or from `no`: the `if` of vector code.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn select(self, yes: Vector<T, S>, no: Vector<T, S>) -> Vector<T, S> {
        Vector {
            lanes: T::select(self.simd, self.lanes, (yes.lanes, no.lanes)),
            ..yes
        }
    }

    /// Returns 1 in the lanes that say yes, and 0 in the others.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn to_vector(self) -> Vector<T, S> {
        self.select(
            Vector::splat(self.simd, T::ONE),
            Vector::splat(self.simd, T::ZERO),
        )
    }

    /// Returns the first lane that says yes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn first(self) -> Option<usize> {
        let ones = self.to_vector();
        let any = ones.reduce(Vector::add) != T::ZERO;
        if any {
            ones.as_slice().iter().position(|&lane| lane == T::ONE)
        } else {
            None
        }
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident for $bound:ident in $instructions:ident;)+) => {
        $(impl<T: $bound, S: Simd> $operator for Vector<T, S> {
            type Output = Self;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, other: Self) -> Self {
                let lanes = <T as $instructions>::$method(self.simd, (self.lanes, other.lanes));
                Self { lanes, ..self }
            }
        })+
    };
}

arithmetic! {
    Add add for Number in Instructions;
    Sub sub for Number in Instructions;
    Mul mul for Number in Instructions;
    Div div for Float in FloatInstructions;
}

impl<T: Number, S: Simd> Neg for Vector<T, S> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn neg(self) -> Self {
        Self {
            lanes: T::neg(self.simd, self.lanes),
            ..self
        }
    }
}

impl<T: Number, S: Simd> Not for Mask<T, S> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn not(self) -> Self {
        Self {
            lanes: T::not(self.simd, self.lanes),
            ..self
        }
    }
}

impl<T: Number, S: Simd> BitOr for Mask<T, S> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bitor(self, other: Self) -> Self {
        Self {
            lanes: T::or(self.simd, self.lanes, other.lanes),
            ..self
        }
    }
}

impl<T: Number, S: Simd> fmt::Debug for Vector<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(f)
    }
}

impl<T: Number, S: Simd> fmt::Debug for Mask<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lanes = self.to_vector();
        let truths = lanes.as_slice().iter().map(|&lane| lane != T::ZERO);
        f.debug_list().entries(truths).finish()
    }
}
