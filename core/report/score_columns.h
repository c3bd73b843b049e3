#pragma once

#include "core/eval/metrics.h"

// The scores that a table of models can show.
namespace thymus {

/// How a score by class becomes one number.
enum class Averaging { Macro, Weighted, Positive };

/// "macro", "weighted" and "positive", in the order of the enumeration.
const std::vector<std::string>& averagingKeys();
std::string averagingName(Averaging averaging);

struct ScoreKind {
    enum class Unit { Percent, Share, Loss };

    /// Its name on the command line and in a project. That of a criterion is the criterion's.
    std::string key;
    std::string name;
    Unit unit = Unit::Share;
    /// One of the two is set.
    double (*overall)(const Metrics&, Code positive) = nullptr;
    double (Confusion::*byClass)(std::size_t) const = nullptr;
    bool usesPositive = false;
};

const std::vector<ScoreKind>& scoreKinds();

struct ScoreColumn {
    const ScoreKind* kind = nullptr;
    Averaging averaging = Averaging::Macro;
    /// Such as "F1", or "Macro F1" beside another average.
    std::string name = {};

    double of(const Metrics& metrics, Code positive) const;
    /// With the unit, if it has one.
    std::string header() const;
    std::string text(double value) const;
};

struct ScoreChoice {
    std::vector<std::string> keys{"accuracy", "precision", "recall", "f1", "auc"};
    /// At least one.
    std::vector<Averaging> averages{Averaging::Macro};

    /// With the score that ranks the models.
    ScoreChoice with(Criterion criterion) const;
    /// In the order of `scoreKinds`. Unknown keys are passed over.
    std::vector<ScoreColumn> columns() const;
    /// Says which average and which positive class the columns use. It may be empty.
    std::string note(const std::string& positive) const;
    bool operator==(const ScoreChoice&) const = default;
};

/// A dash for NaN.
std::string fourDecimals(double value);
/// Sums of row weights are whole unless the file weights its rows.
std::string rowWeightText(double count);

} // namespace thymus
