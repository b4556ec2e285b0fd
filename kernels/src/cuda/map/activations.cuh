// The smooth activations of a network, and their derivatives.
#pragma once

// 1 / sqrt(2 * pi): the height of the standard normal density at 0.
constexpr double NORMAL_PEAK = 0.3989422804014327;

// (1 + tanh(u)) / 2 is sigmoid(2 * u), so the approximate GELU is
// x * sigmoid(LINEAR * x + CUBIC * x^3).
constexpr double LINEAR = 4 * NORMAL_PEAK;
constexpr double CUBIC = LINEAR * 0.044715;

// Returns scale * sigmoid(x).
template <typename T>
__device__ T gated(T scale, T x) {
    return scale / (1 + exp(-x));
}

// Returns the derivative of x * sigmoid(gate). `stretch` is x times the derivative of `gate`.
template <typename T>
__device__ T gated_derivative(T gate, T stretch) {
    T sigmoid = gated(T(1), gate);
    return sigmoid * (1 + stretch * (1 - sigmoid));
}

template <typename T>
__device__ T gelu_tanh(T x) {
    return gated(x, x * (T(LINEAR) + T(CUBIC) * x * x));
}

template <typename T>
__device__ T gelu_tanh_derivative(T x) {
    T linear = T(LINEAR) * x, cubic = T(CUBIC) * x * x * x;
    return gated_derivative(linear + cubic, linear + 3 * cubic);
}

// Returns the probability that a standard normal number is below x.
template <typename T>
__device__ T normal_cdf(T x) {
    return (1 + erf(x * T(0.7071067811865476))) / 2;
}

template <typename T>
__device__ T gelu_derivative(T x) {
    // Below 0 the two terms nearly cancel, so the first must not lose digits as `1 + erf` does.
    T cdf = erfc(-x * T(0.7071067811865476)) / 2;
    return cdf + x * T(NORMAL_PEAK) * exp(-x * x / 2);
}
