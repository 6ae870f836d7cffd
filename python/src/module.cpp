// The package's compiled half. It passes plain values; strafeopt/*.py gives them their shape.

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <atomic>
#include <cmath>
#include <nlohmann/json.hpp>
#include <strafeopt/angles.hpp>
#include <strafeopt/error.hpp>
#include <strafeopt/problem.hpp>

#include "core/text.hpp"
#include "engine/compare.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/problem.hpp"
#include "engine/input_file.hpp"
#include "environment_binding.hpp"
#include "formats/scenario.hpp"
#include "formats/scenario_template.hpp"
#include "formats/trace_csv.hpp"
#include "goldsrc/theory/surf/plane_optimum.hpp"
#include "own_objective.hpp"

namespace strafeopt::python {
namespace {

namespace py = pybind11;

using Released = py::call_guard<py::gil_scoped_release>;
using SharedScenario = std::shared_ptr<goldsrc::Scenario>;
template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

// A search's options, and what passes between it and the thread that waits for it.
struct Search {
  Search(int effort, std::uint64_t seed, int threads, bool refine, std::size_t memory)
      : options{.effort = static_cast<search::Effort>(effort),
                .refine = refine,
                .threads = threads,
                .seed = seed,
                .memory_bytes = memory,
                .should_stop = [this] { return stops.load(); },
                .on_progress =
                    [this](double done, std::optional<double> found) {
                      share = done;
                      if (found) cost = *found;
                    }} {}

  search::Options options;
  std::atomic<bool> stops = false;
  std::atomic<double> share = 0;
  std::atomic<double> cost = NAN;
};

template <class States, class PlayerOf>
Array<float> state_rows(const States& states, const PlayerOf& player_of) {
  constexpr std::size_t kFields = goldsrc::kTraceFields.size();
  Array<float> rows({states.size(), kFields + 1});
  float* out = rows.mutable_data();
  for (const auto& state : states) {
    const goldsrc::Player& player = player_of(state);
    out = std::copy_n(goldsrc::trace_state(player).begin(), kFields, out);
    *out++ = player.health;
  }
  return rows;
}

// Any number of games in one world.
struct Games {
  SharedScenario scenario;
  std::vector<goldsrc::SimState> states;

  Games take(const std::vector<std::size_t>& indices) const {
    Games taken{scenario, {}};
    taken.states.reserve(indices.size());
    for (const std::size_t index : indices) taken.states.push_back(states.at(index));
    return taken;
  }

  void step(const Array<std::int32_t>& commands) {
    const auto rows = commands.unchecked<2>();
    if (rows.shape(0) != std::ssize(states) || rows.shape(1) != 7)
      throw py::value_error("a command for each game is needed");
    for (py::ssize_t i = 0; i < rows.shape(0); ++i) {
      const auto move = [&](int column) { return static_cast<std::int16_t>(rows(i, column)); };
      goldsrc::step(
          *scenario->world, scenario->settings, states[i],
          {static_cast<std::uint8_t>(rows(i, 0)), rows(i, 1), static_cast<std::uint16_t>(rows(i, 2)), move(3),
           move(4), move(5), static_cast<std::uint16_t>(rows(i, 6))});
    }
  }
};

using Solved = std::tuple<std::string, std::uint64_t, bool, std::vector<std::string>>;

Solved solve(const Problem& problem, const std::string& solver, const Search& search) {
  const auto known = problem.solvers();
  if (std::find(known.begin(), known.end(), solver) == known.end())
    throw InputError({"--solver " + solver}, "this scenario's model has no such solver",
                     suggest(solver, known));
  Solution solution = problem.solve({.solver = solver, .search = search.options});
  solution.warnings.insert(solution.warnings.end(), solution.notes.begin(), solution.notes.end());
  return {solution.script, solution.simulated_frames, solution.stopped_early, solution.warnings};
}

Solved solve_for(const goldsrc::Scenario& scenario, const py::function& function, const Search& search) {
  if (!scenario.goal.objective || scenario.goal.measures_jump())
    throw InputError(
        {"objective"}, "an objective of your own needs a goal of a fixed length",
        "give the scenario maximize = \"speed\" and its frames; your function replaces the speed");
  const OwnObjective objective = [&](std::span<const goldsrc::Player> players) {
    const py::gil_scoped_acquire held;
    const auto values = function(state_rows(players, std::identity())).cast<Array<double>>();
    if (values.size() != std::ssize(players)) throw py::value_error("a value for each state is needed");
    return std::vector(values.data(), values.data() + values.size());
  };
  const py::gil_scoped_release released;
  const goldsrc::Route route = search_own_objective(scenario, objective, search.options);
  const auto frames =
      goldsrc::simulate(*scenario.world, scenario.settings, scenario.start_state(), route.commands);
  return {goldsrc::as_script(scenario, goldsrc::format_trace(frames), "the run"),
          route.simulated_frames,
          route.stopped_early,
          {}};
}

std::optional<std::string> angle_json(const goldsrc::Scenario& scenario, int kind, double speed,
                                      double heading, std::optional<double> wish_speed, bool ground,
                                      double slope, bool companion) {
  const double limit = scenario.settings.speed_limit();
  const auto answer = answer_angle({static_cast<AngleKind>(kind), scenario.settings, scenario.frame_ms, speed,
                                    heading, std::min(wish_speed.value_or(limit), limit), ground, slope,
                                    companion ? frame::Method::companion : frame::Method::brent});
  if (!answer) return std::nullopt;
  return json_text({{"theta", answer->ideal.theta},
                    {"next_speed", answer->ideal.next_speed},
                    {"turn", answer->ideal.turn},
                    {"yaw", answer->yaw * goldsrc::kDegreesPerStep}});
}

// A built scenario is a Half-Life one; the other models are loaded from files.
std::unique_ptr<Problem> problem_from(const Value& root, const std::string& path) {
  if (root["model"]) root["model"].choice({"goldsrc"});
  return goldsrc::make_problem(root, path);
}

using Overrides = std::vector<std::string>;

void bind_problem(py::module_& module) {
  py::class_<Search>(module, "Search")
      .def(py::init<int, std::uint64_t, int, bool, std::size_t>())
      .def("stop", [](Search& search) { search.stops = true; })
      .def("progress",
           [](const Search& search) { return std::pair(search.share.load(), search.cost.load()); });
  py::class_<Problem>(module, "Problem")
      .def(py::init(
          [](const std::string& path, const Overrides& overrides) { return load_problem(path, overrides); }))
      .def(py::init([](const std::string& text, const std::string& path, const Overrides& overrides) {
        return problem_from(Value::parse_scenario(text, path, overrides), path);
      }))
      .def_static("of_any_map",
                  [](const std::string& path, const Overrides& overrides) {
                    return problem_from(goldsrc::map_scenario_to_view(path, overrides, true), path);
                  })
      .def("has_goal", &Problem::has_goal)
      .def("higher_is_better", &Problem::higher_is_better)
      .def("warnings", &Problem::warnings)
      .def("bound", &Problem::bound, Released())
      .def("solve", solve, Released())
      .def("trace", &Problem::trace, Released())
      .def(
          "replay",
          [](const Problem& problem, const std::string& inputs, const std::string& file) {
            const Run run = problem.replay(inputs, file);
            return std::pair(json_text(run_json(run)), run.warnings);
          },
          Released())
      .def(
          "compare",
          [](const Problem& problem, const std::vector<std::string>& scripts, const Search& search) {
            return json_text(comparison_json(
                compare(problem, scripts, [&](const std::string&) { return search.options; })));
          },
          Released());
}

void bind_game(py::module_& module) {
  py::class_<goldsrc::Scenario, SharedScenario>(module, "Scenario")
      .def(py::init([](const std::string& path, const Overrides& overrides) {
        return has_extension(path, ".bsp") ? goldsrc::read_scenario(goldsrc::map_scenario(path, overrides))
                                           : goldsrc::load_scenario(path, overrides);
      }))
      .def(py::init([](const std::string& text, const std::string& path, const Overrides& overrides) {
        return goldsrc::read_scenario(Value::parse_scenario(text, path, overrides));
      }))
      .def_static("of_any_map",
                  [](const std::string& path, const Overrides& overrides) {
                    return goldsrc::read_scenario(goldsrc::map_scenario_to_view(path, overrides, true));
                  })
      .def_readonly("frame_ms", &goldsrc::Scenario::frame_ms)
      .def("start",
           [](const SharedScenario& scenario) {
             return Games{scenario, {scenario->start_state()}};
           })
      .def("solve_for", solve_for)
      .def("angle", angle_json)
      .def(
          "plane_value",
          [](const goldsrc::Scenario& scenario, int cells, const Search& search) {
            return goldsrc::plane_optimum(scenario, cells, search.options).value;
          },
          Released());
  py::class_<Games>(module, "Games")
      .def("take", &Games::take)
      .def("step", &Games::step)
      .def("count", [](const Games& games) { return games.states.size(); })
      .def("rows", [](const Games& games) {
        return state_rows(games.states, std::mem_fn(&goldsrc::SimState::player));
      });
}

}  // namespace
}  // namespace strafeopt::python

PYBIND11_MODULE(_core, module) {
  pybind11::register_exception<strafeopt::InputError>(module, "InputError", PyExc_ValueError);
  module.attr("version") = STRAFEOPT_VERSION;
  module.def("read_text", [](const std::string& path) { return strafeopt::read_input_file(path).text(); });
  strafeopt::python::bind_problem(module);
  strafeopt::python::bind_game(module);
  strafeopt::python::bind_environments(module);
}
