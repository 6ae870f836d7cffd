#include "formats/tas_project.hpp"

#include <memory>

#ifndef STRAFEOPT_NO_SQLITE
#include <sqlite3.h>
#endif

#include "core/error.hpp"

namespace strafeopt::goldsrc {

bool is_tas_project(std::string_view bytes) { return bytes.starts_with("SQLite format 3"); }

#ifdef STRAFEOPT_NO_SQLITE
std::string script_of_project(const std::filesystem::path& path) {
  throw InputError({path.string()}, "this build cannot read a bxt-rs project, which needs SQLite",
                   "give the .hltas that the editor exports beside it");
}
#else
std::string script_of_project(const std::filesystem::path& path) {
  sqlite3* opened = nullptr;
  sqlite3_open_v2(std::filesystem::absolute(path).string().c_str(), &opened, SQLITE_OPEN_READONLY, nullptr);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database(opened, sqlite3_close);
  // A view could be a query without end.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_stmt* prepared = nullptr;
  sqlite3_prepare_v2(
      opened, "SELECT script FROM branches WHERE branch_id = (SELECT current_branch_id FROM global_settings)",
      -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> query(prepared, sqlite3_finalize);
  const int status = prepared == nullptr ? SQLITE_ERROR : sqlite3_step(prepared);
  const auto* script = status == SQLITE_ROW ? sqlite3_column_text(prepared, 0) : nullptr;
  if (script == nullptr) {
    const bool is_sound = status == SQLITE_ROW || status == SQLITE_DONE;
    throw InputError({path.string()},
                     std::string("this database cannot be read as a bxt-rs project: ") +
                         (is_sound ? "its current branch has no script" : sqlite3_errmsg(opened)),
                     "give a .hltasproj that the TAS editor saved, or the .hltas that it exports");
  }
  return {reinterpret_cast<const char*>(script), static_cast<std::size_t>(sqlite3_column_bytes(prepared, 0))};
}
#endif

}  // namespace strafeopt::goldsrc
