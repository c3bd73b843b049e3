#include "tests/support/texts.h"

#include "core/base/random.h"
#include "core/eval/training.h"
#include "tests/support/tables.h"

#include <map>

namespace thymus::test {

ColumnPtr textColumn(std::string name, const std::vector<std::string>& texts)
{
    Attribute attribute{std::move(name), ColumnType::Text};
    std::map<std::string, Code> places{{"", missingCode}};
    Buffer<Code> codes;
    for (const std::string& text : texts) {
        const auto [place, isNew] = places.emplace(text, attribute.labels.size());
        if (isNew)
            attribute.labels.push_back(text);
        codes.push_back(place->second);
    }
    return std::make_shared<const Column>(std::move(attribute), std::move(codes));
}

Dataset textTable(const std::vector<std::string>& texts, const std::vector<std::string>& classes)
{
    return tableOf({textColumn("text", texts), nominalColumn("class", classes)});
}

Dataset randomTexts(std::size_t rows, std::size_t classes, double signal, std::uint64_t seed)
{
    Random random(seed);
    std::vector<std::string> texts(rows);
    std::vector<std::string> labels;
    for (std::string& text : texts) {
        labels.emplace_back(1, static_cast<char>('a' + labels.size() % classes));
        for (int word = 0; word < 12; ++word) {
            const bool own = random.uniform() < signal;
            text += (own ? labels.back() + "own" : "any") + std::to_string(random.below(own ? 5 : 400)) + ' ';
        }
    }
    return textTable(texts, labels);
}

TrainedModel trainedOn(const Dataset& table, const std::string& learner, const std::string& step)
{
    return trainModel(DataView(table), step.empty() ? Preparation() : Preparation{Spec::parse(step)},
                      Spec::parse(learner), RunContext());
}

} // namespace thymus::test
