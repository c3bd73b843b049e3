#include "widgets/pages/models/model_sets.h"

#include <algorithm>

namespace thymus {
namespace {

std::vector<ModelChoice> cardsWithSet(std::vector<ModelChoice> cards, const std::vector<Spec>& learners)
{
    const auto idOf = [](const ModelChoice& card) { return card.spec.id; };
    for (const StudyPreset& preset : studyPresets()) {
        for (const Spec& spec : preset.experiment.learners) {
            const auto card = std::ranges::find(cards, spec, &ModelChoice::spec);
            if (card == cards.end() || spec.parameters.empty())
                continue;
            if (std::ranges::count(cards, spec.id, idOf) > 1)
                cards.erase(card);
            else
                card->spec.parameters.clear();
        }
    }
    for (ModelChoice& card : cards)
        card.ticked = isBaseline(card.spec);
    for (const Spec& spec : learners) {
        const auto isFree = [&](const ModelChoice& card) { return card == ModelChoice{{spec.id, {}}, false}; };
        auto card = std::ranges::find(cards, spec, &ModelChoice::spec);
        if (card == cards.end())
            card = std::ranges::find_if(cards, isFree);
        if (card == cards.end())
            card = cards.emplace(std::ranges::find(cards, spec.id, idOf));
        *card = {spec, true};
    }
    return cards;
}

} // namespace

void chooseSet(Settings& settings, const StudyPreset& set)
{
    const auto isShownPaper = [&](const StudyPreset& preset) {
        return preset.fromPaper && showsSet(settings.models, preset.experiment.learners);
    };
    if (set.fromPaper)
        settings.source.options = withPaperFolds(settings.source.options);
    else if (std::ranges::any_of(studyPresets(), isShownPaper))
        settings.source.options.shuffle = false;
    settings.models = cardsWithSet(settings.models, set.experiment.learners);
}

bool showsSet(const std::vector<ModelChoice>& cards, const std::vector<Spec>& learners)
{
    std::vector<Spec> ticked;
    for (const ModelChoice& card : cards) {
        if (card.ticked && !isBaseline(card.spec))
            ticked.push_back(card.spec);
    }
    return std::ranges::is_permutation(ticked, learners);
}

} // namespace thymus
