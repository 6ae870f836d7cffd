#include "numeric/polynomial.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

namespace strafeopt::numeric {
namespace {

using Complex = std::complex<double>;

struct Evaluation {
  Complex value;
  Complex slope;
  // How far from zero rounding alone could put the value.
  double noise = 0;
};

Evaluation evaluate(std::span<const double> coefficients, Complex x) {
  Evaluation at;
  for (auto c = coefficients.rbegin(); c != coefficients.rend(); ++c) {
    at.slope = at.slope * x + at.value;
    at.value = at.value * x + *c;
    at.noise = at.noise * std::abs(x) + std::abs(*c);
  }
  at.noise *= 4 * static_cast<double>(coefficients.size()) * std::numeric_limits<double>::epsilon();
  return at;
}

Eigen::MatrixXd companion_matrix(std::span<const double> coefficients) {
  const Eigen::Index degree = std::ssize(coefficients) - 1;
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(degree, degree);
  for (Eigen::Index row = 0; row < degree; ++row) {
    matrix(row, degree - 1) = -coefficients[row] / coefficients.back();
    if (row > 0) matrix(row, row - 1) = 1;
  }
  return matrix;
}

// Brings each row and its column to a like size. Scaling by powers of two leaves the eigenvalues exact.
void balance_matrix(Eigen::MatrixXd& matrix) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Eigen::Index i = 0; i < matrix.rows(); ++i) {
      const double diagonal = std::exchange(matrix(i, i), 0);
      const double row = matrix.row(i).lpNorm<1>();
      const double column = matrix.col(i).lpNorm<1>();
      const double scale =
          row > 0 && column > 0 ? std::ldexp(1.0, (std::ilogb(row) - std::ilogb(column)) / 2) : 1;
      if (column * scale + row / scale < 0.95 * (column + row)) {
        matrix.col(i) *= scale;
        matrix.row(i) /= scale;
        changed = true;
      }
      matrix(i, i) = diagonal;
    }
  }
}

// Newton's method, kept well short of the nearest other root so that a cluster cannot collapse.
Complex polished(std::span<const double> coefficients, const Eigen::VectorXcd& roots, Eigen::Index which) {
  Complex root = roots[which];
  double room = std::numeric_limits<double>::infinity();
  for (Eigen::Index other = 0; other < roots.size(); ++other) {
    if (other != which) room = std::min(room, std::abs(roots[other] - root) / 100);
  }
  for (int round = 0; round < 3; ++round) {
    const Evaluation at = evaluate(coefficients, root);
    const Complex step = at.value / at.slope;
    if (!(std::abs(step) < room && std::abs(evaluate(coefficients, root - step).value) < std::abs(at.value)))
      break;
    root -= step;
  }
  return root;
}

}  // namespace

std::vector<Complex> polynomial_roots(std::span<const double> coefficients) {
  if (!std::all_of(coefficients.begin(), coefficients.end(), [](double c) { return std::isfinite(c); })) {
    throw std::domain_error("a polynomial's coefficients must be finite");
  }
  while (!coefficients.empty() && coefficients.back() == 0)
    coefficients = coefficients.first(coefficients.size() - 1);
  std::vector<Complex> roots;
  for (; !coefficients.empty() && coefficients.front() == 0; coefficients = coefficients.subspan(1)) {
    roots.emplace_back(0);
  }
  if (coefficients.size() < 2) return roots;

  Eigen::MatrixXd matrix = companion_matrix(coefficients);
  if (!matrix.allFinite()) throw std::domain_error("a polynomial's roots are too large to hold");
  balance_matrix(matrix);
  Eigen::EigenSolver<Eigen::MatrixXd> solver;
  // Repeated roots converge slowly, and need more than the default number of rounds.
  solver.setMaxIterations(1000 * matrix.rows()).compute(matrix, false);
  if (solver.info() != Eigen::Success) throw std::domain_error("a polynomial's roots did not converge");
  for (Eigen::Index i = 0; i < matrix.rows(); ++i)
    roots.push_back(polished(coefficients, solver.eigenvalues(), i));
  std::sort(roots.begin(), roots.end(), [](const Complex& a, const Complex& b) {
    return std::pair(a.real(), a.imag()) < std::pair(b.real(), b.imag());
  });
  return roots;
}

std::vector<double> real_roots(std::span<const double> coefficients) {
  const auto vanishes = [&](Complex x) {
    const Evaluation at = evaluate(coefficients, x);
    return std::abs(at.value) <= at.noise;
  };
  std::vector<double> real;
  for (const Complex& root : polynomial_roots(coefficients)) {
    // The point half way down tells a split pair from a true one that lies above a real root.
    if (root.imag() == 0 || (vanishes(root.real()) && vanishes({root.real(), root.imag() / 2}))) {
      real.push_back(root.real());
    }
  }
  return real;
}

}  // namespace strafeopt::numeric
