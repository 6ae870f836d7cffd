#pragma once

#include <pybind11/pybind11.h>

namespace strafeopt::python {

void bind_environments(pybind11::module_& module);

}  // namespace strafeopt::python
