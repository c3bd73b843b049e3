#pragma once

#include "app/commands/terminal.h"

#include <functional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace thymus {

/// One subcommand's arguments. It wraps CLI11 so that only one file pays for that header. A name without
/// dashes is positional. Targets must live until the command has run, and hold the defaults.
class Command {
public:
    using Action = std::function<void(const Invocation&)>;

    explicit Command(CLI::App& app) : m_app(&app) {}

    Command subcommand(const std::string& name, const std::string& help) const;

    enum class Need { Optional, Required };
    void text(const std::string& name, std::string& target, const std::string& help, Need need = Need::Optional) const;
    /// A repeatable option, or the remaining positional arguments.
    /// A file to write. No other option of the command may name it.
    void output(const std::string& name, std::string& target, const std::string& help,
                Need need = Need::Optional) const;
    /// As `output`, for an option that is repeated as KIND=FILE.
    void namedOutputs(const std::string& name, std::vector<std::string>& target, const std::string& help) const;
    void list(const std::string& name, std::vector<std::string>& target, const std::string& help,
              Need need = Need::Optional) const;
    /// A repeatable option whose values are handed over one by one.
    void each(const std::string& name, const std::function<void(const std::string&)>& take,
              const std::string& help) const;
    void choice(const std::string& name, std::string& target, const std::vector<std::string>& choices,
                const std::string& help) const;
    void integer(const std::string& name, int& target, int minimum, int maximum, const std::string& help,
                 Need need = Need::Optional) const;
    void real(const std::string& name, double& target, double minimum, double maximum, const std::string& help) const;
    /// Like `each`, it is taken in its place among the options.
    void eachFlag(const std::string& name, const std::function<void()>& take, const std::string& help) const;
    void flag(const std::string& name, bool& target, const std::string& help) const;
    void flag(const std::string& name, const std::function<void()>& given, const std::string& help) const;
    /// An option whose one value the caller checks.
    void setting(const std::string& name, const std::function<void(const std::string&)>& take, const std::string& help,
                 const std::string& shownDefault) const;
    /// Refuses a call that gives both options.
    void exclude(const std::string& name, const std::string& other) const;

    /// Adds `--seed`, `--threads` and `--json`, and runs `action` if this command is chosen.
    void onRun(Action action) const;

private:
    CLI::App* m_app;
};

/// Whether the program's first argument asks for the command line rather than the window.
bool namesCommand(const std::string& word);
/// Returns the exit status: 1 for a refusal, 2 for a wrong call.
int runCommandLine(int argc, char** argv);

} // namespace thymus
