#pragma once

#include "core/base/json.h"
#include "core/base/run_context.h"

#include <mutex>

namespace thymus {

/// Results go to standard output. Messages, and progress if a person is watching, go to standard error.
class Terminal {
public:
    /// From now on, messages name command-line options.
    Terminal();
    ~Terminal();

    void showProgress(double fraction);
    /// Throws `Error` if the output cannot be written.
    void print(std::string_view text);
    void printError(const std::string& line);

private:
    void eraseProgress();

    std::mutex m_mutex;
    int m_percent = -1;
};

/// What a running command is given.
class Invocation {
public:
    Invocation(RunContext context, bool json, Terminal& terminal)
        : m_context(std::move(context)), m_json(json), m_terminal(&terminal)
    {
    }

    /// Seeded; shows progress on a terminal. Its warnings are printed when the command ends.
    const RunContext& context() const { return m_context; }
    bool wantsJson() const { return m_json; }

    /// Prints the object with `warnings` added.
    void printJson(Json answer) const;
    void print(std::string_view text) const { m_terminal->print(text); }

private:
    RunContext m_context;
    bool m_json;
    Terminal* m_terminal;
};

/// A file's text must not move the cursor or set the colours of a terminal.
std::string printable(std::string text);

/// Rows as aligned, printable text. The first `textColumns` are set to the left and the rest to the right.
std::string alignedTable(const std::vector<std::vector<std::string>>& rows, std::size_t textColumns = 1);

} // namespace thymus
