#include "environment_binding.hpp"

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <mutex>

#include "goldsrc/training/environments.hpp"
#include "hltas/text/write.hpp"

namespace strafeopt::python {
namespace {

namespace py = pybind11;

using ActionRows = py::array_t<float, py::array::c_style | py::array::forcecast>;

std::span<const goldsrc::Action> actions_in(const ActionRows& rows) {
  if (rows.ndim() != 2 || rows.shape(1) * sizeof(float) != sizeof(goldsrc::Action))
    throw py::value_error("a row for each action is needed");
  return {reinterpret_cast<const goldsrc::Action*>(rows.data()), static_cast<std::size_t>(rows.shape(0))};
}

// Works without the GIL, and so has a lock of its own.
class SharedEnvironments {
 public:
  SharedEnvironments(const goldsrc::Scenario& scenario, goldsrc::EnvironmentOptions options)
      : games_(scenario, std::move(options)) {}

  py::array_t<float> reset(std::uint64_t seed) {
    py::array_t<float> observations({games_.count(), games_.observation_size()});
    float* out = observations.mutable_data();
    alone([&] { games_.reset(seed, out); });
    return observations;
  }

  py::tuple step(const ActionRows& rows) {
    const auto actions = actions_in(rows);
    if (actions.size() != games_.count()) throw py::value_error("an action for each game is needed");
    py::array_t<float> observations({games_.count(), games_.observation_size()});
    // Given a bare count, pybind11 before 2.12 makes strides of 0 under NumPy 2.
    const std::vector shape{rows.shape(0)};
    py::array_t<double> rewards(shape);
    py::array_t<bool> terminated(shape);
    py::array_t<bool> truncated(shape);
    py::array_t<double> scores(shape);
    const goldsrc::Feedback feedback{observations.mutable_data(), rewards.mutable_data(),
                                     terminated.mutable_data(), truncated.mutable_data(),
                                     scores.mutable_data()};
    alone([&] { games_.step(actions, feedback); });
    return py::make_tuple(observations, rewards, terminated, truncated, scores);
  }

  std::string script(const ActionRows& rows) const {
    return goldsrc::hltas::write_script(games_.scenario(), games_.commands(actions_in(rows)));
  }

  std::uint64_t simulated_frames() {
    const std::lock_guard lock(mutex_);
    return games_.simulated_frames();
  }

 private:
  template <class Work>
  void alone(const Work& work) {
    const py::gil_scoped_release released;
    const std::lock_guard lock(mutex_);
    work();
  }

  goldsrc::Environments games_;
  std::mutex mutex_;
};

std::unique_ptr<SharedEnvironments> make_environments(const goldsrc::Scenario& scenario, std::size_t count,
                                                      int hold, int steering, int max_frames,
                                                      double start_noise,
                                                      const std::vector<std::array<double, 3>>& rays) {
  if (!scenario.goal.is_set()) throw py::value_error("a goal is needed");
  goldsrc::EnvironmentOptions options{count, hold, static_cast<goldsrc::Steering>(steering), max_frames,
                                      start_noise};
  for (const auto& [ahead, left, up] : rays) options.rays.push_back({ahead, left, up});
  const py::gil_scoped_release released;
  return std::make_unique<SharedEnvironments>(scenario, std::move(options));
}

}  // namespace

void bind_environments(py::module_& module) {
  module.attr("observation_names") = goldsrc::kObservationNames;
  py::class_<SharedEnvironments>(module, "Environments")
      .def(py::init(&make_environments))
      .def("reset", &SharedEnvironments::reset)
      .def("step", &SharedEnvironments::step)
      .def("script", &SharedEnvironments::script)
      .def("simulated_frames", &SharedEnvironments::simulated_frames);
}

}  // namespace strafeopt::python
