#include "core/filters/discretization.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/filters/column_filter.h"

#include <QDateTime>
#include <QRegularExpression>

namespace thymus {
namespace {

constexpr int maxDiscretizeBins = 1000;

std::vector<double> typedCuts(const std::string& text)
{
    std::vector<double> cuts;
    for (const QString& word : QString::fromStdString(text).split(QRegularExpression("[\\s,;/]"), Qt::SkipEmptyParts)) {
        std::optional<double> cut = parseNumber(word.toStdString());
        if (const QDate day = QDate::fromString(word, Qt::ISODate); !cut && word.size() == 10 && day.isValid())
            cut = static_cast<double>(day.startOfDay(Qt::UTC).toSecsSinceEpoch());
        if (!cut || (!cuts.empty() && *cut <= cuts.back()) || cuts.size() + 1 == maxDiscretizeBins)
            throw UsageError(phrase("%1 is not a list of cut points. Give fewer than %2 rising numbers with a decimal "
                                    "point, such as 18.5 25 30, or dates, such as 2024-12-31.",
                                    quotedBriefly(text), maxDiscretizeBins));
        cuts.push_back(*cut);
    }
    return cuts;
}

} // namespace

void DiscretizeOptions::declare(Parameters& parameters)
{
    parameters.choice(method,
                      {"method", phrase("Method"),
                       phrase("MDL cuts only where the classes differ. The other methods ignore the class.")},
                      {{Method::None, "none", phrase("Keep the numbers")},
                       {Method::Mdl, "mdl", phrase("Where the classes differ (MDL)")},
                       {Method::Width, "width", phrase("Equal width")},
                       {Method::Frequency, "frequency", phrase("Equal frequency")},
                       {Method::Cuts, "cuts", phrase("Given cut points")}});
    parameters.integer(
        bins, {"bins", phrase("Bins"), phrase("The maximum number of bins, for equal width and equal frequency.")}, 2,
        maxDiscretizeBins);
    std::string typed;
    parameters.text(typed, {"cuts", phrase("Cut points"),
                            phrase("Such as 18.5 25 30. A number on a cut goes to the lower range.")});
    cuts = typedCuts(typed);
    if (!cuts.empty() && method != Method::Cuts)
        throw UsageError(phrase("discretize: cuts needs method=cuts."));
}

Binning DiscretizeOptions::fit(const DataView& training, std::size_t predictor, BinningOptions::Missing missing) const
{
    if (!cuts.empty())
        return Binning::atCuts(cuts, missing == BinningOptions::Missing::OwnBin);
    const CutMethod rule = method == Method::Width       ? CutMethod::Width
                           : method == Method::Frequency ? CutMethod::Frequency
                                                         : CutMethod::Mdl;
    return Binning::fit(training, predictor, {rule, bins, missing});
}

FittedFilterPtr fitDiscretization(const StepInput& input)
{
    const auto options = optionsByPredictor<DiscretizeOptions>(input);
    return fitColumnFilter(input, [&](std::size_t predictor) -> ColumnChange {
        if (options[predictor].method == DiscretizeOptions::Method::None ||
            !input.training.predictor(predictor).isNumeric())
            return {};
        if (options[predictor].method == DiscretizeOptions::Method::Cuts && options[predictor].cuts.empty()) {
            input.context.warn(phrase("No cut points are given, so the numbers stay as they are."));
            return {};
        }
        return options[predictor].fit(input.training, predictor, BinningOptions::Missing::Skip);
    });
}

} // namespace thymus
