// The elementwise operators: one line for each `MapOp`.
#pragma once
#include "activations.cuh"
#include "arithmetic.cuh"
#include "complex.cuh"
#include "division.cuh"
#include "relu.cuh"

// An operator is a type, so that a kernel template can take it and inline it. `a`, `b` and `c` are
// the inputs' elements, and `s` is the operator's own number, such as the `alpha` of `add`.
#define OP(Name, arity, expression)                     \
    struct Name {                                       \
        static constexpr int ARITY = arity;             \
        template <typename T>                           \
        __device__ static T apply(T a, T b, T c, T s) { \
            return expression;                          \
        }                                               \
    }

OP(Copy, 1, a);
OP(Neg, 1, -a);
OP(Abs, 1, magnitude(a));
OP(Sign, 1, (a > 0) - (a < 0));
OP(Conj, 1, (T{a.re, -a.im}));
OP(Floor, 1, floor(a));
OP(Ceil, 1, ceil(a));
OP(Round, 1, rint(a));
OP(Exp, 1, exp(a));
OP(Expm1, 1, expm1(a));
OP(Log, 1, log(a));
OP(Log1p, 1, log1p(a));
OP(Log2, 1, binary_logarithm(a));
OP(Log10, 1, log10(a));
OP(Sqrt, 1, sqrt(a));
OP(Rsqrt, 1, rsqrt(a));
OP(Sin, 1, sin(a));
OP(Cos, 1, cos(a));
OP(Tanh, 1, tanh(a));
OP(Erf, 1, erf(a));
OP(Sigmoid, 1, gated(T(1), a));
OP(Relu, 1, relu(a));
OP(Silu, 1, gated(a, a));
OP(Gelu, 1, a * normal_cdf(a));
OP(GeluTanh, 1, gelu_tanh(a));

OP(Add, 2, multiply_add(s, b, a));
OP(Mul, 2, a * b);
OP(Div, 2, a / b);
OP(FloorDiv, 2, divmod(a, b).quotient);
OP(TruncDiv, 2, trunc_divide(a, b));
OP(Remainder, 2, divmod(a, b).rest);
OP(Pow, 2, power(a, b));
OP(Maximum, 2, a < b || b != b ? b : a);
OP(Minimum, 2, b < a || b != b ? b : a);
OP(Eq, 2, convert<T>(a == b));
OP(Ne, 2, convert<T>(!(a == b)));
OP(Lt, 2, a < b);
OP(Le, 2, a <= b);
OP(Gt, 2, a > b);
OP(Ge, 2, a >= b);
OP(BitAnd, 2, a & b);
OP(BitOr, 2, a | b);
OP(BitXor, 2, a ^ b);
OP(Lerp, 2, interpolate(a, b, s));
OP(ThresholdBackward, 2, relu_backward(b, a, s));
OP(TanhBackward, 2, a * (1 - b * b));
OP(SigmoidBackward, 2, a * (1 - b) * b);
OP(SiluBackward, 2, a * gated_derivative(b, b));
OP(GeluBackward, 2, a * gelu_derivative(b));
OP(GeluTanhBackward, 2, a * gelu_tanh_derivative(b));

OP(Clamp, 3, clamp(a, b, c));
OP(Where, 3, a == T{} ? c : b);
OP(LerpTensor, 3, interpolate(a, b, c));
OP(AddCMul, 3, multiply_add(s * b, c, a));
OP(AddCDiv, 3, a + s * b / c);

#include "special.cuh"
