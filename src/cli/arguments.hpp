#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace strafeopt::cli {

enum ExitStatus : int { kDone = 0, kNegative = 1, kBadInput = 2 };

// Declares a command's arguments. A thin front for CLI11, whose header is too slow to compile in every
// command.
class Arguments {
 public:
  explicit Arguments(CLI::App& app) : app_(app) {}

  void positional(const std::string& name, std::string& value, const std::string& help);
  void positionals(const std::string& name, std::vector<std::string>& values, const std::string& help,
                   bool required);
  void flag(const std::string& name, bool& value, const std::string& help);
  void text(const std::string& name, const std::string& placeholder, std::string& value,
            const std::string& help, bool required = false);
  void repeated(const std::string& name, const std::string& placeholder, std::vector<std::string>& values,
                const std::string& help);
  void choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
              const std::string& help);
  // A short way to write `--set KEY=CHOICE`.
  void override_choice(const std::string& name, const std::string& key,
                       const std::vector<std::string>& choices, std::vector<std::string>& overrides,
                       const std::string& help);
  // The same for `--set KEY=true`.
  void override_flag(const std::string& name, const std::string& key, std::vector<std::string>& overrides,
                     const std::string& help);
  // The same for text, or for a list of texts with commas between them.
  void override_text(const std::string& name, const std::string& placeholder, const std::string& key,
                     bool is_list, std::vector<std::string>& overrides, const std::string& help);
  void override_seconds(const std::string& name, const std::string& key, std::vector<std::string>& overrides,
                        const std::string& help);
  void number(const std::string& name, std::optional<double>& value, double low, double high,
              const std::string& help);
  void integer(const std::string& name, std::int64_t& value, std::int64_t low, std::int64_t high,
               const std::string& help);

 private:
  CLI::App& app_;
};

// One command of the program. `declare` sees its arguments bound; `run` is called once they are parsed.
class Subcommand {
 public:
  virtual ~Subcommand() = default;
  virtual void declare(Arguments& arguments) = 0;
  virtual ExitStatus run() = 0;
};

}  // namespace strafeopt::cli
