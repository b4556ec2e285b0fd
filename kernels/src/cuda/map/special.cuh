// The long tail's functions, which no chapter needs. They are the twins of those in
// `cpu/elementwise/special`, which explains the methods.
#pragma once
#include "arithmetic.cuh"
#include "division.cuh"

namespace special {

constexpr double PI = 3.141592653589793, TWO_OVER_ROOT_PI = 1.1283791670955126;
constexpr int MOST_TERMS = 100000;
constexpr double LARGE_SHAPE = 1e6;

__device__ inline double infinity() { return __longlong_as_double(0x7ffLL << 52); }
__device__ inline double not_a_number() { return __longlong_as_double(0x7ff8LL << 48); }

template <typename T> __device__ T rest(T a, T b) { return fmod(a, b); }
__device__ inline i64 rest(i64 a, i64 b) { return trunc_rest(a, b); }

__device__ inline i64 gcd(u64 a, u64 b) {
    while (b != 0) {
        u64 left_over = a % b;
        a = b;
        b = left_over;
    }
    return a;
}

__device__ inline double scaled_bessel(double order, double x) {
    bool is_small = x < 25;
    double term = 1, sum = 1;
    for (double k = 1; fabs(term) > 1e-17 * sum; k += 1) {
        term *= is_small ? x * x / (4 * k * (k + order))
                         : ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * x);
        sum += term;
    }
    return is_small ? sum * pow(x / 2, order) * exp(-x) : sum / sqrt(2 * PI) / sqrt(x);
}

__device__ inline double scaled_erfc(double x) {
    if (x < -27) return infinity();
    if (x < 25) {
        double square = __dmul_rn(x, x);
        return exp(square) * (1 + fma(x, x, -square)) * erfc(x);
    }
    double series = 1;
    for (double odd = 13; odd > 0; odd -= 2) series = 1 - series * odd / (2 * x * x);
    return series * TWO_OVER_ROOT_PI / 2 / x;
}

__device__ inline double inverse_erf(double y, double tail) {
    if (tail == 0) return copysign(infinity(), y);
    bool is_central = tail > 0.5;
    double logarithm = is_central ? log1p(-y * y) : log(tail * (2 - tail));
    double middle = 2 / (PI * 0.147) + logarithm / 2;
    double x = sqrt(fmax(sqrt(middle * middle - logarithm / 0.147) - middle, 0.0));
    for (int step = 0; step < 3; ++step) {
        if (is_central) {
            x += (fabs(y) - erf(x)) * exp(x * x) / TWO_OVER_ROOT_PI;
        } else {
            double scaled = scaled_erfc(x);
            x += (log(scaled) - x * x - log(tail)) * scaled / TWO_OVER_ROOT_PI;
        }
    }
    return copysign(x, y);
}

__device__ inline double normal_quantile(double p) {
    return sqrt(2.0) * inverse_erf(2 * p - 1, 2 * fmin(p, 1 - p));
}

// The Bernoulli number B(2k), for `k` from 1 to 7.
__device__ inline double bernoulli(int k) {
    const double numbers[] = {1. / 6, -1. / 30, 1. / 42, -1. / 30, 5. / 66, -691. / 2730, 7. / 6};
    return numbers[k - 1];
}

__device__ inline double digamma(double x) {
    if (x == 0) return -1 / x;
    double sum = 0, power = 1;
    if (x < 0) {
        if (x == floor(x)) return not_a_number();
        sum = -PI / tan(PI * (x - round(x)));
        x = 1 - x;
    }
    for (; x < 12; x += 1) sum -= 1 / x;
    for (int k = 1; k <= 7; ++k) {
        power /= x * x;
        sum -= bernoulli(k) * power / (2 * k);
    }
    return sum + log(x) - 0.5 / x;
}

__device__ inline double zeta_of_positive(double s, double q) {
    double sum = 0;
    for (int k = 0; k < 12; ++k, q += 1) sum += pow(q, -s);
    double scale = pow(q, 1 - s);
    if (scale == 0) return sum;
    double tail = 1 / (s - 1) + 0.5 / q, factor = s / (2 * q * q);
    for (int k = 1; k <= 7; ++k) {
        tail += bernoulli(k) * factor;
        factor *= (s + 2 * k - 1) * (s + 2 * k) / ((2 * k + 1) * (2 * k + 2) * q * q);
    }
    return sum + scale * tail;
}

__device__ inline double zeta(double s, double q) {
    if (s < 1) return not_a_number();
    if (s == 1 || (q <= 0 && q == floor(q))) return infinity();
    if (!(q < 0)) return zeta_of_positive(s, q);
    double mirrored = zeta_of_positive(s, ceil(q) - q) - zeta_of_positive(s, 1 - q);
    return zeta_of_positive(s, q - floor(q)) + pow(-1.0, s) * mirrored;
}

struct Fraction {
    double value, numerators, denominators;

    __device__ bool extend(double a, double b) {
        numerators = b + a / numerators;
        denominators = 1 / (b + a * denominators);
        double change = numerators * denominators;
        value *= change;
        return fabs(change - 1) > 1e-15;
    }
};

__device__ inline double lower_series(double a, double x) {
    double term = 1, sum = 1;
    for (int n = 1; n < MOST_TERMS && term >= 1e-17 * sum; ++n) {
        term *= x / (a + n);
        sum += term;
    }
    return sum;
}

__device__ inline double upper_fraction(double a, double x) {
    Fraction fraction = {x + 1 - a, x + 1 - a, 0};
    for (double n = 1; n < MOST_TERMS; n += 1) {
        if (!fraction.extend(n * (a - n), x + 2 * n + 1 - a)) break;
    }
    return 1 / fraction.value;
}

__device__ inline double beta_fraction(double x, double a, double b) {
    Fraction fraction = {1, 1, 0};
    fraction.extend(-(a + b) * x / (a + 1), 1);
    for (double n = 1; n < MOST_TERMS; n += 1) {
        double even = a + 2 * n;
        fraction.extend(n * (b - n) * x / ((even - 1) * even), 1);
        if (!fraction.extend(-(a + n) * (a + b + n) * x / (even * (even + 1)), 1)) break;
    }
    return 1 / fraction.value;
}

template <typename Series>
__device__ double product_rule(double a, double log_derivative, Series series) {
    double step = 1e-5 * fmax(sqrt(a), 1.0);
    return log_derivative * series(a) + (series(a + step) - series(a - step)) / (2 * step);
}

__device__ inline double gamma_tail(double a, double x, bool wants_lower) {
    if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || isinf(a)))) return not_a_number();
    if (a == 0 || isinf(x)) return wants_lower;
    if (a >= LARGE_SHAPE) {
        double z = (cbrt(x / a) - 1 + 1 / (9 * a)) * 3 * sqrt(a / 2);
        return erfc(wants_lower ? -z : z) / 2;
    }
    bool is_lower = x < a + 1;
    double scale = exp(a * log(x) - x - lgamma(a + 1));
    double tail = scale * (is_lower ? lower_series(a, x) : a * upper_fraction(a, x));
    return is_lower == wants_lower ? tail : 1 - tail;
}

__device__ inline double gamma_grad(double a, double x) {
    if (x == 0) return 0;
    if (a >= LARGE_SHAPE) {
        double ratio = x / a, root = cbrt(ratio);
        return ratio + root * root * (1.5 * (1 - root) + 1 / (6 * a));
    }
    auto lower = [x](double shape) { return lower_series(shape, x); };
    auto upper = [x](double shape) { return upper_fraction(shape, x); };
    if (x < a + 1) return -x / a * product_rule(a, log(x) - digamma(a + 1), lower);
    return x * product_rule(a, log(x) - digamma(a), upper);
}

__device__ inline double beta_grad(double x, double a, double b) {
    if (x == 0 || x == 1) return 0;
    double y = 1 - x, common = log(x) + digamma(a + b);
    auto lower = [x, b](double first) { return beta_fraction(x, first, b); };
    auto upper = [y, b](double first) { return beta_fraction(y, b, first); };
    if (x < (a + 1) / (a + b + 2)) return -x * y / a * product_rule(a, common - digamma(a + 1), lower);
    return x * y / b * product_rule(a, common - digamma(a), upper);
}

}  // namespace special

// `ops.cuh` includes this file at its end, when it has defined `OP`.
OP(Tan, 1, tan(a));
OP(Asin, 1, asin(a));
OP(Acos, 1, acos(a));
OP(Atan, 1, atan(a));
OP(Sinh, 1, sinh(a));
OP(Cosh, 1, cosh(a));
OP(Asinh, 1, asinh(a));
OP(Acosh, 1, acosh(a));
OP(Atanh, 1, atanh(a));
OP(Trunc, 1, trunc(a));
OP(Exp2, 1, a == rint(a) && fabs(a) < 4096 ? T(ldexp(1.0, int(a))) : exp2(a));
OP(Erfc, 1, erfc(a));
OP(Erfcx, 1, special::scaled_erfc(a));
OP(Erfinv, 1, special::inverse_erf(a, 1 - fabs(double(a))));
OP(Ndtri, 1, special::normal_quantile(a));
OP(Lgamma, 1, lgamma(a));
OP(Digamma, 1, special::digamma(a));
OP(I0e, 1, special::scaled_bessel(0, fabs(a)));
OP(I1e, 1, copysign(T(special::scaled_bessel(1, fabs(a))), a));

OP(Atan2, 2, atan2(a, b));
OP(CopySign, 2, copysign(a, b));
OP(Ldexp, 2, ldexp(double(a), int(clamp(b, T(-4096), T(4096)))));
OP(Fmod, 2, special::rest(a, b));
OP(ShiftLeft, 2, u64(b) < 64 ? u64(a) << b : 0);
OP(ShiftRight, 2, a >> (u64(b) < 64 ? b : 63));
OP(Gcd, 2, special::gcd(magnitude(a), magnitude(b)));
OP(Zeta, 2, special::zeta(a, b));
OP(GammaBelow, 2, special::gamma_tail(a, b, true));
OP(GammaAbove, 2, special::gamma_tail(a, b, false));
OP(GammaGrad, 2, special::gamma_grad(a, b));

OP(BetaGrad, 3, special::beta_grad(a, b, c));
