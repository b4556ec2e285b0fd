//! The conversions between element types. All go through [`Scalar`], which the optimiser removes.

use super::halves::{from_float16, to_bfloat16, to_float16};
use super::{Complex32, Complex64, DType, Element, Scalar, bf16, f16};

/// Keeps the set of element types closed, so that kernels can trust [`Element::DTYPE`].
pub trait Sealed {}

macro_rules! element {
    ($type:ty, $dtype:ident, |$x:ident| $widen:expr, |$scalar:ident| $narrow:expr) => {
        impl Sealed for $type {}

        impl Element for $type {
            const DTYPE: DType = DType::$dtype;
            type Stored = Self;

            #[inline(always)]
            fn load(stored: Self) -> Self {
                stored
            }

            #[inline(always)]
            fn store(self) -> Self {
                self
            }

            #[inline(always)]
            fn to_scalar(self) -> Scalar {
                let $x = self;
                $widen
            }

            #[inline(always)]
            fn from_scalar($scalar: Scalar) -> Self {
                $narrow
            }
        }
    };
}

macro_rules! real_part_as {
    ($scalar:expr, $type:ty) => {
        match $scalar {
            Scalar::Bool(value) => u8::from(value) as $type,
            Scalar::Int(value) => value as $type,
            Scalar::Float(value) => value as $type,
            Scalar::Complex(value) => value.re as $type,
        }
    };
}

// A narrow integer goes through `i64`, so that -1.0 becomes 255 in `uint8`, as in PyTorch.
element!(u8, U8, |x| Scalar::Int(x.into()), |s| s.to::<i64>() as u8);
element!(i8, I8, |x| Scalar::Int(x.into()), |s| s.to::<i64>() as i8);
element!(i16, I16, |x| Scalar::Int(x.into()), |s| s.to::<i64>()
    as i16);
element!(i32, I32, |x| Scalar::Int(x.into()), |s| s.to::<i64>()
    as i32);
element!(i64, I64, |x| Scalar::Int(x), |s| real_part_as!(s, i64));
element!(f16, F16, |x| Scalar::Float(from_float16(x).into()), |s| {
    to_float16(s.to())
});
element!(bf16, BF16, |x| Scalar::Float(x.to_f32().into()), |s| {
    to_bfloat16(s.to())
});
element!(f32, F32, |x| Scalar::Float(x.into()), |s| real_part_as!(
    s, f32
));
element!(f64, F64, |x| Scalar::Float(x), |s| real_part_as!(s, f64));
element!(
    Complex32,
    C64,
    |x| Scalar::Complex(Complex64::new(x.re.into(), x.im.into())),
    |s| Complex32::new(s.to(), imaginary_part(s) as f32)
);
element!(Complex64, C128, |x| Scalar::Complex(x), |s| Complex64::new(
    s.to(),
    imaginary_part(s)
));

#[inline(always)]
fn imaginary_part(value: Scalar) -> f64 {
    if let Scalar::Complex(value) = value {
        value.im
    } else {
        0.0
    }
}

impl Sealed for bool {}

impl Element for bool {
    const DTYPE: DType = DType::Bool;
    type Stored = u8;

    #[inline(always)]
    fn load(stored: u8) -> Self {
        stored != 0
    }

    #[inline(always)]
    fn store(self) -> u8 {
        self.into()
    }

    #[inline(always)]
    fn to_scalar(self) -> Scalar {
        Scalar::Bool(self)
    }

    #[inline(always)]
    fn from_scalar(value: Scalar) -> Self {
        value.to::<f64>() != 0.0 || imaginary_part(value) != 0.0
    }
}
