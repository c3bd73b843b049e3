#pragma once

#include "app/commands/read_arguments.h"
#include "core/base/text.h"
#include "core/predict/prediction_file.h"

namespace thymus {

/// A saved model and a file of rows for it, as `predict` and `explain` take them.
struct NewRowsArguments {
    std::string model;
    std::string data;
    ReadOptions reading;
    bool allowMissingColumns = false;
    std::vector<std::string> mapped;

    void addTo(const Command& command, Command::Need needsData)
    {
        command.text("MODEL", model, phrase("A model file, as train writes it"), Command::Need::Required);
        command.text("DATA", data, phrase("A table with the model's predictors, in any order"), needsData);
        command.flag("--allow-missing-columns", allowMissingColumns,
                     phrase("Treat a predictor that the table lacks as missing in every row"));
        command.each(
            "--map", [this](const std::string& assignment) { mapped.push_back(assignment); },
            phrase("COLUMN=FILE_COLUMN, or COLUMN:LABEL=FILE_LABEL: what the table calls a column or a label of the "
                   "model (repeatable)"));
        addReadOptions(command, reading);
    }

    MatchOptions matching(const TrainedModel& trained) const
    {
        MatchOptions options = matchOptionsFor(trained, {allowMissingColumns});
        for (const std::string& assignment : mapped)
            options.mapping.add(assignment, columnNamesOf(options.rawSchema(*trained.schema)), *trained.schema);
        return options;
    }

    MatchedRows read(const TrainedModel& trained, const RunContext& context) const
    {
        return readRowsFor(trained, data, reading, matching(trained), context);
    }
};

} // namespace thymus
