#include "app/commands/convergence_output.h"

#include "app/commands/drawing_support.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "widgets/plots/figure_export.h"
#include "widgets/plots/search_figures.h"

#include <algorithm>

namespace thymus {
namespace {

/// Those of `ConvergenceView` in order, and then the table.
const std::vector<std::string>& convergenceKinds()
{
    static const std::vector<std::string> kinds{"evaluations", "time", "gap", "table"};
    return kinds;
}

struct ConvergenceRequest {
    /// None for the table.
    std::optional<ConvergenceView> view;
    std::string file;
};

ConvergenceRequest convergenceRequest(const std::string& text)
{
    const std::vector<std::string>& kinds = convergenceKinds();
    const std::size_t equals = text.find('=');
    const auto kind = std::ranges::find(kinds, text.substr(0, equals));
    if (equals == std::string::npos || kind == kinds.end())
        throw UsageError(phrase("--convergence takes KIND=FILE, where KIND is one of: %1.", joined(kinds)));
    return {*kind == kinds.back() ? std::nullopt : std::optional(static_cast<ConvergenceView>(kind - kinds.begin())),
            text.substr(equals + 1)};
}

} // namespace

void ConvergenceOutput::addTo(const Command& command)
{
    command.namedOutputs(
        "--convergence", m_requests,
        phrase("KIND=FILE: compare the searches for weights, as one of: %1", joined(convergenceKinds())));
}

void ConvergenceOutput::check(const std::string& input) const
{
    for (const std::string& text : m_requests) {
        const ConvergenceRequest request = convergenceRequest(text);
        if (request.view)
            checkOutputPath(request.file, input, {".png", ".svg", ".pdf", ".csv"});
        else
            checkOutputPath(request.file, input, {".csv", ".xlsx", ".tex", ".md", ".html"});
    }
}

void ConvergenceOutput::write(const Run& run) const
{
    if (!isWanted())
        return;
    const std::vector<Convergence> searches = convergencesOf(run);
    if (searches.empty())
        throw Error(phrase("No search of this run was recorded. --convergence needs aiswnb, ganb, psonb or denb."));
    const std::shared_ptr<void> drawing = enableDrawing();
    for (const std::string& text : m_requests) {
        if (const ConvergenceRequest request = convergenceRequest(text); request.view)
            writeFigure(request.file, convergenceComparisonFigure(run, searches, *request.view));
        else
            writeTableFile(request.file, convergenceTable(run, searches));
    }
}

} // namespace thymus
