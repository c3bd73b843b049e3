#include "app/commands/run_output.h"

#include "app/commands/run_printing.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/report/point_files.h"

#include <nlohmann/json.hpp>

namespace thymus {

void RunOutput::addTo(const Command& command)
{
    command.text("--roc", m_roc, phrase("Write the ROC curves as .csv"));
}

void RunOutput::check(const std::string& input) const
{
    checkOutputPath(m_roc, input, {".csv"});
}

void RunOutput::deliver(const Run& run, const Settings& settings, const std::vector<std::string>& typed,
                        const Invocation& call) const
{
    if (!m_roc.empty())
        writeRocCsv(m_roc, run.evaluation, call.context());
    if (call.wantsJson())
        call.printJson(runAsJson(run, settings.decision, typed));
    else
        call.print(runAsText(run, settings.decision));
}

} // namespace thymus
