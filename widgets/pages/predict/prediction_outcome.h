#pragma once

#include "core/predict/drift.h"
#include "core/report/model_use.h"

#include <QCoreApplication>
#include <QStringList>

namespace thymus {

/// What the Predict page shows for one file.
struct PredictionOutcome {
    Q_DECLARE_TR_FUNCTIONS(PredictionOutcome)

public:
    /// Null if the file was refused for its columns.
    std::shared_ptr<const PredictedFile> file;
    std::vector<std::string> fileColumns;
    /// The refusal, or else the counts and scores.
    QString remarks = {};
    /// Without those on the matching, which has its own summary.
    QStringList warnings = {};
    Drift drift = {};

    /// Reads the file, unless `use` has it already under another decision.
    static PredictionOutcome of(ModelUse use, const DataSource& source, const MatchOptions& options,
                                const RunContext& context);
};

} // namespace thymus
