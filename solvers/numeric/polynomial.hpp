#pragma once

#include <complex>
#include <span>
#include <vector>

namespace strafeopt::numeric {

// Every root of c[0] + c[1] x + c[2] x² + …, as often as it is repeated, ordered by real and then imaginary
// part. They are the eigenvalues of the balanced companion matrix. A constant has none. A root repeated m
// times keeps about 1/m of its digits. Throws std::domain_error if the coefficients are not all finite.
std::vector<std::complex<double>> polynomial_roots(std::span<const double> coefficients);

// The real ones, ascending. A complex pair that rounding has split from a repeated real root counts as real.
std::vector<double> real_roots(std::span<const double> coefficients);

}  // namespace strafeopt::numeric
