#include <boost/math/tools/toms748_solve.hpp>
#include <catch2/catch.hpp>
#include <cmath>

#include "core/random.hpp"
#include "numeric/brent.hpp"
#include "numeric/polynomial.hpp"

namespace strafeopt::numeric {
namespace {

std::vector<double> polynomial_with_roots(const std::vector<double>& roots) {
  std::vector<double> coefficients{1};
  for (const double root : roots) {
    coefficients.insert(coefficients.begin(), 0);
    for (std::size_t i = 0; i + 1 < coefficients.size(); ++i) coefficients[i] -= root * coefficients[i + 1];
  }
  return coefficients;
}

void check_real_roots(const std::vector<double>& roots, double relative_error) {
  const auto found = real_roots(polynomial_with_roots(roots));
  CAPTURE(roots, found);
  REQUIRE(found.size() == roots.size());
  for (std::size_t i = 0; i < roots.size(); ++i)
    CHECK(std::abs(found[i] - roots[i]) <= relative_error * std::abs(roots[i]));
}

TEST_CASE("numeric: Brent's root-finder agrees with TOMS 748") {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    const double a = random.uniform(0.1, 3);
    const Function functions[] = {
        [a](double x) { return std::exp(x) - 1 - a; }, [a](double x) { return std::cos(x) - a * x; },
        [a](double x) { return std::pow(x, 9) - a; }, [a](double x) { return std::atan(50 * (x - a)); }};
    for (const Function& f : functions) {
      std::uintmax_t rounds = 200;
      const auto [low, high] =
          boost::math::tools::toms748_solve(f, 0.0, 4.0, boost::math::tools::eps_tolerance<double>(), rounds);
      const Root root = brent_root(f, 0, 4).value();
      CHECK(std::abs(root.x - (low + high) / 2) < 1e-13);
      // Bisection would take over 50.
      CHECK(root.evaluations < 30);
    }
  }
}

TEST_CASE("numeric: Brent's root-finder on awkward functions") {
  CHECK(brent_root([](double x) { return x < 0.3 ? -1 : 1; }, 1, 0).value().x == Approx(0.3).epsilon(1e-14));
  CHECK(brent_root([](double x) { return std::pow(x - 1, 7); }, 0, 3).value().x == Approx(1).epsilon(1e-14));
  CHECK(brent_root([](double x) { return x; }, 0, 1).value().x == 0);
  CHECK(brent_root([](double x) { return 1 - x; }, 0, 1).value().x == 1);
  CHECK_FALSE(brent_root([](double x) { return x * x + 1; }, -1, 1));
  CHECK_FALSE(brent_root([](double x) { return std::abs(x) < 0.9 ? NAN : x; }, -1, 1));
}

TEST_CASE("numeric: clustered, repeated and widely spread polynomial roots") {
  check_real_roots({1, 1.0001, 320, 320.01}, 1e-9);
  check_real_roots({1e-8, 1e-4, 1, 1e4, 1e8}, 1e-13);
  check_real_roots({-3, 0, 0, 2, 2}, 1e-7);
  check_real_roots({1, 1, 1, 5}, 1e-4);
  check_real_roots({2, 2, 2, 2, 2, 2}, 1e-2);
  check_real_roots({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, 1e-7);
  check_real_roots({7}, 0);
}

TEST_CASE("numeric: polynomials of any degree") {
  CHECK(polynomial_roots({}).empty());
  CHECK(polynomial_roots(std::vector{3.0, 0.0}).empty());
  CHECK(real_roots(std::vector{-4.0, 2.0, 0.0, 0.0}) == std::vector{2.0});
  // (x - 1)(x² - 2x + 2) has a complex pair right above its real root.
  CHECK(real_roots(std::vector{-2.0, 4.0, -3.0, 1.0}).size() == 1);
  CHECK_THROWS_AS(polynomial_roots(std::vector<double>{1, NAN}), std::domain_error);

  std::vector<double> unity(41);
  unity.front() = -1;
  unity.back() = 1;
  const auto roots = polynomial_roots(unity);
  CHECK(roots.size() == 40);
  for (const auto& root : roots) CHECK(std::abs(std::pow(root, 40) - 1.0) < 1e-12);
  CHECK(real_roots(unity).size() == 2);
}

}  // namespace
}  // namespace strafeopt::numeric
