#include "widgets/pages/models/model_sets.h"

#include "core/study/study_plan.h"

#include <algorithm>

namespace thymus {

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
