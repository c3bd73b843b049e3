#include "core/learners/text/textbook_term.h"

#include "core/math/information.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace thymus {

TextbookTerm::TextbookTerm(std::size_t predictor, TextModel model, double added, FeatureCounts counts)
    : FeatureTerm(predictor, model == TextModel::Bernoulli),
      m_model(model),
      m_added(added),
      m_counts(std::move(counts)),
      m_divisors(columnTotals(m_counts.byClass))
{
    const std::size_t words = m_counts.featureCount();
    const std::size_t classes = m_counts.texts.size();
    const double allWords = std::accumulate(m_divisors.begin(), m_divisors.end(), 0.0);
    for (std::size_t c = 0; c < classes; ++c) {
        const double counted = model == TextModel::Complement ? allWords - m_divisors[c] : m_divisors[c];
        m_divisors[c] = model == TextModel::Bernoulli ? m_counts.texts[c] + 2 * added
                                                      : counted + added * static_cast<double>(words);
    }
    for (std::size_t word = 0; word < words && model == TextModel::Complement; ++word) {
        const std::span<const double> row = m_counts.byClass.row(word);
        m_wordTotals.push_back(std::accumulate(row.begin(), row.end(), 0.0));
    }

    // Multinomial: a word adds ln P. Complement: it adds -ln P. Bernoulli: every known word adds ln(1 - P), and
    // one that the text has exchanges that for ln P.
    const auto logOf = [](double chance) { return std::log(chance > 1e-300 ? chance : 1e-300); };
    Matrix table(words, classes);
    std::vector<double> constant(classes);
    for (FeatureId word = 0; word < words; ++word) {
        for (std::size_t c = 0; c < classes; ++c) {
            const double chance = probability(word, c);
            const double absent = model == TextModel::Bernoulli ? logOf(1 - chance) : 0;
            table(word, c) = model == TextModel::Complement ? -logOf(chance) : logOf(chance) - absent;
            constant[c] += absent;
        }
    }
    setTable(std::move(table), std::move(constant), m_counts.texts);
}

// With n the counts, a the added count and V the number of words:
//   multinomial  (n(word, c) + a) / (all words of c + a V)
//   complement   the same over the texts of all other classes (Rennie, Shih, Teevan and Karger, 2003)
//   Bernoulli    (texts of c with the word + a) / (texts of c + 2 a)
double TextbookTerm::probability(FeatureId word, std::size_t c) const
{
    const double own = m_counts.byClass(word, c);
    const double count = m_model == TextModel::Complement ? m_wordTotals[word] - own : own;
    return m_divisors[c] > 0 ? (count + m_added) / m_divisors[c] : 0;
}

std::optional<Likelihoods> TextbookTerm::likelihoods(const Schema& schema) const
{
    constexpr std::size_t mostCells = 200'000;
    if (m_model != TextModel::Multinomial || table().cells().size() > mostCells)
        return std::nullopt;
    const Attribute& column = *schema.predictors[predictors().front()];
    Likelihoods found{column.name, {}, table(), m_counts.byClass, m_added};
    for (FeatureId word = 0; word < m_counts.featureCount(); ++word) {
        found.values.emplace_back(column.features->name(word));
        for (std::size_t c = 0; c < m_divisors.size(); ++c)
            found.probabilities(word, c) = probability(word, standIn(c));
    }
    return found;
}

TermPtr TextbookTerm::fit(const DataView& training, std::size_t predictor, const BayesOptions& options,
                          const RunContext& context)
{
    const bool bernoulli = options.text == TextModel::Bernoulli;
    FeatureCounts counts = FeatureCounts::of(training, predictor, bernoulli, context);
    const std::size_t outcomes = bernoulli ? 2 : std::max<std::size_t>(counts.featureCount(), 1);
    const double added = BayesOptions::addedCount(options.smoothing, static_cast<double>(outcomes));
    return std::make_shared<TextbookTerm>(predictor, options.text, added, std::move(counts));
}

Json TextbookTerm::state() const
{
    Json state{{"density", "words"}, {"predictor", predictors().front()}, {"model", m_model}, {"added", m_added}};
    m_counts.addTo(state);
    return state;
}

TermPtr TextbookTerm::fromJson(const Json& state, const Schema& schema)
{
    const std::size_t predictor = storedPredictor(state, schema);
    const auto added = state.at("added").get<double>();
    requireStored(added >= 0 && added <= 1, "smoothing");
    return std::make_shared<TextbookTerm>(
        predictor, static_cast<TextModel>(storedIndex(state.at("model"), 3)), added,
        FeatureCounts::fromJson(state, featureCount(*schema.predictors[predictor]), schema.classCount()));
}

} // namespace thymus
