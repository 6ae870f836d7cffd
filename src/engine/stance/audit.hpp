#pragma once

#include <filesystem>

#include "stance/audit.hpp"

namespace strafeopt::stance {

// Audits a recording as it stands, or a script by playing it. Overrides have the form KEY=VALUE.
Audit audit_file(const std::filesystem::path& scenario_file, const std::vector<std::string>& overrides,
                 const std::filesystem::path& inputs);

}  // namespace strafeopt::stance
