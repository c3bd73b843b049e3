#include "core/report/methods_text.h"

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/filters/preparation.h"
#include "core/io/output/table.h"

#include <algorithm>

namespace thymus {
namespace {

std::string familyNameOf(const std::string& author)
{
    return author.substr(0, author.find(','));
}

std::string inTextCitation(const Citation& citation)
{
    const std::string first = familyNameOf(citation.authors.front());
    if (citation.authors.size() > 2)
        return phrase("%1 et al., %2", first, citation.year);
    if (citation.authors.size() == 2)
        return phrase("%1 and %2, %3", first, familyNameOf(citation.authors.back()), citation.year);
    return first + ", " + std::to_string(citation.year);
}

Citation correctedTestCitation()
{
    return {
        {"Nadeau, C.", "Bengio, Y."}, "Inference for the generalization error", "Machine Learning 52, 239-281", 2003};
}

Citation holmCitation()
{
    return {{"Holm, S."},
            "A simple sequentially rejective multiple test procedure",
            "Scandinavian Journal of Statistics 6, 65-70",
            1979};
}

std::string dataParagraph(const Run& run)
{
    const Schema& schema = *run.evaluation.schema;
    const auto numeric = std::ranges::count_if(schema.predictors, &Attribute::isNumeric);
    std::string text =
        phrase("The data set %1 has %2 rows and %3 predictors (%4 numeric and %5 nominal). The class is "
               "\"%6\", with the values %7.",
               run.source.path.filename().string(), run.rowCount, schema.predictors.size(), numeric,
               std::ssize(schema.predictors) - numeric, schema.target->name, listedBriefly(schema.classes()));
    if (!run.ignoredColumns.empty())
        text += ' ' + phrase("Set aside: %1.", listedBriefly(run.ignoredColumns));
    return text;
}

std::string modelsParagraph(const Run& run)
{
    std::vector<std::string> models;
    for (const Spec& spec : run.experiment.learners) {
        const std::optional<Citation>& citation = learnerEntry(spec.id).citation;
        models.push_back(displayName(spec) + (citation ? " (" + inTextCitation(*citation) + ')' : ""));
    }
    std::string text = phrase("These models were evaluated with Thymus %1: %2.", THYMUS_VERSION, joined(models, "; "));
    std::vector<std::string> steps;
    for (const Spec& step : run.experiment.preparation)
        steps.push_back(stepText(step));
    if (!steps.empty())
        text += ' ' + phrase("The rows were first prepared by these steps: %1.", joined(steps, "; "));
    return text;
}

std::string evaluationParagraph(const Run& run)
{
    const Evaluation& evaluation = run.evaluation;
    std::string text = phrase("All models were scored on the same test rows, using %1. Imputation, discretization and "
                              "weights were learned from the training rows alone. Scores are over the pooled test "
                              "predictions, and AUC is each class against the rest, weighted by class size.",
                              evaluation.plan.description());
    if (!run.comparisons.empty()) {
        const bool corrected = evaluation.rows.foldCount() > 1;
        text +=
            ' ' + phrase("Differences in %1 were tested at the 5% level with the %2, and adjusted for multiple "
                         "comparisons (%3).",
                         criterionName(evaluation.plan.criterion),
                         testName(evaluation) + (corrected ? " (" + inTextCitation(correctedTestCitation()) + ')' : ""),
                         inTextCitation(holmCitation()));
    }
    return text;
}

} // namespace

std::vector<std::string> methodsText(const Run& run)
{
    return {dataParagraph(run), modelsParagraph(run), evaluationParagraph(run)};
}

std::vector<Citation> citationsOf(const Run& run)
{
    std::vector<Citation> citations;
    for (const Spec& spec : run.experiment.learners) {
        if (const std::optional<Citation>& citation = learnerEntry(spec.id).citation)
            citations.push_back(*citation);
    }
    if (!run.comparisons.empty()) {
        citations.push_back(holmCitation());
        if (run.evaluation.rows.foldCount() > 1)
            citations.push_back(correctedTestCitation());
    }
    std::ranges::sort(citations, {}, &Citation::text);
    const auto repeats = std::ranges::unique(citations, {}, &Citation::text);
    citations.erase(repeats.begin(), repeats.end());
    return citations;
}

std::string bibtexOf(const std::vector<Citation>& citations)
{
    std::string text;
    for (const Citation& citation : citations) {
        std::string key = looseName(familyNameOf(citation.authors.front()) + std::to_string(citation.year) +
                                    citation.title.substr(0, citation.title.find(' ', 3)));
        std::erase_if(key,
                      [](char letter) { return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'); });
        text += joined({"@misc{" + key, "author = {" + latexEscaped(joined(citation.authors, " and ")) + '}',
                        "title = {{" + latexEscaped(citation.title) + "}}",
                        "howpublished = {" + latexEscaped(citation.venue) + '}',
                        "year = {" + std::to_string(citation.year) + "}\n}\n\n"},
                       ",\n  ");
    }
    return text;
}

} // namespace thymus
