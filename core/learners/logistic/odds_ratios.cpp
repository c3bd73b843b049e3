#include "core/learners/logistic/odds_ratios.h"

#include "core/base/text.h"
#include "core/learners/logistic/logistic_fit.h"

namespace thymus {
namespace {

constexpr std::size_t maxListedCoefficients = 2000;
constexpr double secondsInYear = 365.25 * 86400;

/// A line of the table, for all classes: (the coefficient of one row of the tables - that of another) × scale.
struct CoefficientLine {
    const Encoder::Part* part;
    /// Among the part's labels or words.
    std::size_t place;
    std::size_t row;
    std::optional<std::size_t> against;
    double scale;
};

std::vector<CoefficientLine> coefficientLines(const Encoder& encoder, const Schema& schema)
{
    std::vector<CoefficientLine> lines;
    for (const Encoder::Part& part : encoder.parts()) {
        const std::size_t first = 1 + part.first;
        const double unit = schema.predictors[part.predictor]->type == ColumnType::Date ? secondsInYear : 1;
        for (std::size_t place = 0; place < part.width && part.labels.empty(); ++place)
            lines.push_back({&part, place, first + place, {}, unit / part.spread});
        const bool firstHasIndicator = part.labels.size() == part.width;
        for (std::size_t place = 1; place < part.labels.size(); ++place) {
            lines.push_back(firstHasIndicator ? CoefficientLine{&part, place, first + place, first, 1}
                                              : CoefficientLine{&part, place, first + place - 1, {}, 1});
        }
    }
    return lines;
}

std::string coefficientName(const CoefficientLine& line, const Schema& schema)
{
    const Attribute& attribute = *schema.predictors[line.part->predictor];
    if (attribute.isSparse())
        return attribute.name + ": " + std::string(attribute.features->name(static_cast<FeatureId>(line.place)));
    if (line.part->labels.empty())
        return attribute.type == ColumnType::Date ? phrase("%1, per year", attribute.name) : attribute.name;
    const auto label = [&](std::size_t place) {
        const Code code = line.part->labels[place];
        return code == missingCode ? phrase("missing") : attribute.labels[code];
    };
    return phrase("%1: %2 vs %3", attribute.name, label(line.place), label(0));
}

} // namespace

ModelSummary summaryWithOddsRatios(const Encoder& encoder, const LogisticTables& tables, const Schema& schema)
{
    const std::size_t classes = schema.classCount();
    const Code reference = tables.classes.back();
    const std::span<const Code> compared(tables.classes.data(), tables.classes.size() - 1);
    const auto cell = [&](std::size_t row, Code label) -> double {
        return tables.coefficients[row * classes + label] - tables.coefficients[row * classes + reference];
    };
    const auto valueOf = [&](const CoefficientLine& line, Code label) {
        return cell(line.row, label) - (line.against ? cell(*line.against, label) : 0);
    };
    const auto errorOf = [&](std::size_t row, Code label) -> double {
        const float error = tables.errors.empty() ? 0 : tables.errors[row * classes + label];
        return error > 0 && error < unboundedError ? error : missingNumber;
    };

    ModelSummary summary;
    std::vector<CoefficientLine> lines = coefficientLines(encoder, schema);
    const std::size_t room = std::max<std::size_t>(1, maxListedCoefficients / tables.classes.size());
    if (lines.size() > room) {
        std::vector<double> sizes(1 + encoder.shape().width());
        for (const CoefficientLine& line : lines) {
            for (const Code label : compared)
                sizes[line.row] = std::max(sizes[line.row], std::abs(valueOf(line, label)));
        }
        std::ranges::stable_sort(lines, std::greater(), [&](const CoefficientLine& line) { return sizes[line.row]; });
        summary.notes.push_back(phrase("Of %1 terms, the %2 with the largest effects are listed.", lines.size(), room));
        lines.resize(room);
    }

    std::vector<std::string> redundant;
    std::vector<std::string> unbounded;
    for (const Code label : compared) {
        // At a value of 0 for each number, and at each column's first label.
        double intercept = cell(0, label);
        for (const Encoder::Part& part : encoder.parts())
            intercept +=
                cell(1 + part.first, label) * (part.labels.size() == part.width ? 1 : -part.mean / part.spread);
        summary.coefficients.push_back({phrase("Intercept"), label, reference, intercept, errorOf(0, label), 0, true});
        for (const CoefficientLine& line : lines) {
            const std::string name = coefficientName(line, schema);
            const float error = tables.errors.empty() ? 1 : tables.errors[line.row * classes + label];
            std::vector<std::string>& trouble = error == 0 ? redundant : unbounded;
            if ((error == 0 || error == unboundedError) && std::ranges::count(trouble, name) == 0)
                trouble.push_back(name);
            if (error != 0)
                summary.coefficients.push_back({name, label, reference, valueOf(line, label) * line.scale,
                                                errorOf(line.row, label) * line.scale, std::abs(valueOf(line, label))});
        }
    }
    if (tables.errors.empty()) {
        summary.notes.push_back(phrase("Confidence intervals need a regularisation of 0, and at most %1 coefficients.",
                                       maxCoefficientsWithErrors));
    }
    if (!redundant.empty())
        summary.notes.push_back(
            phrase("Left out, because they follow from earlier terms: %1.", listedBriefly(redundant, 3)));
    if (!unbounded.empty()) {
        summary.notes.push_back(phrase("No finite estimate exists for these terms, because some rows are separated "
                                       "without error: %1. A regularisation above 0 gives finite values.",
                                       listedBriefly(unbounded, 4)));
    }
    return summary;
}

} // namespace thymus
