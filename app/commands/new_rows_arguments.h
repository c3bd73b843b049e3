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
    MatchOptions matching;

    void addTo(const Command& command, Command::Need needsData)
    {
        command.text("MODEL", model, phrase("A model file, as train writes it"), Command::Need::Required);
        command.text("DATA", data, phrase("A table with the model's predictors, in any order"), needsData);
        command.flag("--allow-missing-columns", matching.allowMissingColumns,
                     phrase("Treat a predictor that the table lacks as missing in every row"));
        addReadOptions(command, reading);
    }

    MatchedRows read(const TrainedModel& trained, const RunContext& context) const
    {
        return readRowsFor(trained, data, reading, matching, context);
    }
};

} // namespace thymus
