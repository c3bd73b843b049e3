#include "core/report/methods_text.h"

#include "core/base/names.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/eval/tuning.h"
#include "core/filters/preparation.h"
#include "core/io/output/table.h"
#include "core/learners/variants.h"
#include "core/report/step_citations.h"
#include "core/report/text_methods.h"

#include <algorithm>
#include <sstream>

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

Citation deLongCitation()
{
    return {{"DeLong, E. R.", "DeLong, D. M.", "Clarke-Pearson, D. L."},
            "Comparing the areas under two or more correlated receiver operating characteristic curves: a "
            "nonparametric approach",
            "Biometrics 44, 837-845",
            1988};
}

std::vector<Citation> diagnosticCitations(const Schema& schema)
{
    std::vector<Citation> citations{
        deLongCitation(),
        {{"Wilson, E. B."},
         "Probable inference, the law of succession, and statistical inference",
         "Journal of the American Statistical Association 22, 209-212",
         1927},
        {{"Simel, D. L.", "Samsa, G. P.", "Matchar, D. B."},
         "Likelihood ratios with confidence: sample size estimation for diagnostic test studies",
         "Journal of Clinical Epidemiology 44, 763-770",
         1991}};
    if (schema.classCount() == 2) {
        citations.push_back({{"Vickers, A. J.", "Elkin, E. B."},
                             "Decision curve analysis: a novel method for evaluating prediction models",
                             "Medical Decision Making 26, 565-574",
                             2006});
    }
    return citations;
}

bool ranTests(const Run& run)
{
    return std::ranges::any_of(run.comparisons, [](const Comparison& pair) { return !std::isnan(pair.test.p); });
}

bool adjustedTests(const Run& run)
{
    return ranTests(run) && (run.comparisons.size() > 1 || compareWeighting(run.evaluation));
}

/// None for the ordinary paired t-test.
std::optional<Citation> testCitation(const Evaluation& evaluation)
{
    if (evaluation.results.front().sample.byDeLong)
        return deLongCitation();
    return evaluation.rows.foldCount() > 1 ? std::optional(correctedTestCitation()) : std::nullopt;
}

std::string creditedName(const Spec& spec)
{
    const LearnerEntry& entry = learnerEntry(spec.id);
    if (!entry.citation)
        return displayName(spec);
    const std::string paper = inTextCitation(*entry.citation);
    switch (entry.fidelity(spec)) {
    case Fidelity::Reconstructed:
        return phrase("%1 (%2; its formulas and constants are reconstructed and may differ from the paper's)",
                      displayName(spec), paper);
    case Fidelity::OwnVariant:
        return phrase("%1 (Thymus's own method, which starts from the idea of %2)", displayName(spec), paper);
    case Fidelity::Published:
        break;
    }
    return displayName(spec) + " (" + paper + ')';
}

std::string dataParagraph(const Run& run)
{
    const Schema& schema = *run.evaluation.schema;
    const auto numeric = std::ranges::count_if(schema.predictors, &Attribute::isNumeric);
    const auto texts = std::ranges::count_if(schema.predictors, &Attribute::isText);
    const auto nominal = std::ssize(schema.predictors) - numeric - texts;
    std::string text =
        phrase("The data set %1 has %2 rows and %3 predictors (%4). The class is \"%5\", with the values %6.",
               run.source.path.filename().string(), run.rowCount, schema.predictors.size(),
               texts == 0 ? phrase("%1 numeric and %2 nominal", numeric, nominal)
                          : phrase("%1 numeric, %2 nominal and %3 text", numeric, nominal, texts),
               schema.target->name, listedBriefly(schema.classes()));
    if (!run.edits.empty())
        text += ' ' + phrase("This is after these edits of the file, in order: %1.", joined(run.edits, "; "));
    if (!run.ignoredColumns.empty())
        text += ' ' + phrase("Set aside: %1.", listedBriefly(run.ignoredColumns));
    return text;
}

std::string modelsParagraph(const Run& run)
{
    std::vector<std::string> models;
    std::ranges::transform(run.experiment.learners, std::back_inserter(models), creditedName);
    std::string text = phrase("These models were evaluated with Thymus %1: %2.", THYMUS_VERSION, joined(models, "; "));
    if (std::ranges::any_of(run.experiment.learners, isTuned)) {
        text +=
            ' ' + phrase("Where a setting lists several values, one was chosen inside each training set by a further "
                         "cross-validation of up to %1 folds (nested cross-validation).",
                         tuningFolds);
    }
    std::vector<std::string> steps;
    const Preparation& preparation = run.experiment.preparation;
    for (const Spec& step : arrangedSteps(preparation, runningOrder(preparation))) {
        const std::optional<Citation> citation = citationOfStep(step);
        steps.push_back(stepText(step) + (citation ? " (" + inTextCitation(*citation) + ')' : ""));
    }
    if (!steps.empty())
        text += ' ' + phrase("For every model but the baseline, the rows were first prepared by these steps: %1.",
                             joined(steps, "; "));
    return text;
}

std::string evaluationParagraph(const Run& run)
{
    const Evaluation& evaluation = run.evaluation;
    std::vector<std::string> sentences{
        phrase("All models were scored on the same test rows, using %1.", evaluation.plan.description()),
        evaluation.plan.foldsBy.text(),
        evaluation.rows.foldCount() > 1 && !evaluation.plan.foldsBy.followsTime()
            ? phrase("Each model was fitted on the training rows alone, except that the baseline always predicts the "
                     "most common class of the whole table.")
            : phrase("Each model was fitted on the training rows alone."),
        phrase("Scores are over the pooled test predictions."),
        evaluation.schema->classCount() > 2 ? phrase("AUC is each class against the rest, weighted by class size.")
                                            : ""};
    if (ranTests(run)) {
        const std::optional<Citation> source = testCitation(evaluation);
        sentences.push_back(phrase("Differences in %1 were tested at the 5% level with the %2.",
                                   criterionName(evaluation.criterion()),
                                   testName(evaluation) + (source ? " (" + inTextCitation(*source) + ')' : "")));
    }
    const std::optional<Comparison> weighting = compareWeighting(evaluation);
    if (weighting) {
        sentences.push_back(
            phrase("The effect of weighting is that of %1 against the same fitted model with all weights 1.",
                   displayName(evaluation.results[weighting->first].spec)));
    }
    if (adjustedTests(run)) {
        sentences.push_back(phrase("The p-values of the %1 comparisons in the verdict were adjusted together (%2).",
                                   std::ranges::count_if(run.comparisons, &Comparison::inVerdict) + (weighting ? 1 : 0),
                                   inTextCitation(holmCitation())));
    }
    std::erase(sentences, "");
    return joined(sentences, " ");
}

} // namespace

std::vector<std::string> methodsText(const Run& run)
{
    std::vector paragraphs{dataParagraph(run), modelsParagraph(run),
                           textMethodsParagraph(*run.evaluation.schema, run.experiment), evaluationParagraph(run)};
    std::erase(paragraphs, "");
    return paragraphs;
}

std::vector<Citation> citationsOf(const Run& run, const DecisionSettings& decisions, bool withDiagnostics)
{
    std::vector<Citation> citations;
    if (withDiagnostics)
        citations = diagnosticCitations(*run.evaluation.schema);
    if (decisions.rule && decisions.rule->kind == ThresholdRule::Kind::Youden)
        citations.push_back({{"Youden, W. J."}, "Index for rating diagnostic tests", "Cancer 3, 32-35", 1950});
    for (const Spec& step : run.experiment.preparation) {
        if (const std::optional<Citation> citation = citationOfStep(step))
            citations.push_back(*citation);
    }
    for (const Spec& spec : run.experiment.learners) {
        if (const std::optional<Citation>& citation = learnerEntry(spec.id).citation)
            citations.push_back(*citation);
    }
    if (adjustedTests(run))
        citations.push_back(holmCitation());
    if (const std::optional<Citation> source = testCitation(run.evaluation); source && ranTests(run))
        citations.push_back(*source);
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

std::string hashListOf(const Run& run)
{
    const std::filesystem::path folder = absolutePath(run.source.path).parent_path();
    std::istringstream hashes(run.dataHash);
    std::vector<std::string> lines;
    for (const std::filesystem::path& file : run.source.files()) {
        hashes >> lines.emplace_back();
        lines.back() += "  " + portableText(absolutePath(file).lexically_proximate(folder));
    }
    return joined(lines, "\n");
}

} // namespace thymus
