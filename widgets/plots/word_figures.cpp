#include "widgets/plots/word_figures.h"

#include "core/base/text.h"
#include "widgets/forms/parts.h"

#include <algorithm>

namespace thymus {
namespace {

constexpr std::size_t wordBars = 15;

void addWordBar(Figure& figure, const std::string& word, double length, const QString& tip)
{
    figure.series.front().add(length, static_cast<double>(figure.y.categories.size()));
    figure.series.front().tips << qt(word) + '\n' + tip;
    figure.y.categories << qt(word);
}

/// The share of the group's texts in each range of `width` lengths, up to `longest`.
Series lengthSeries(const TextGroup& group, std::size_t longest, std::size_t width)
{
    Series series;
    const auto texts = static_cast<double>(group.textCount());
    for (std::size_t first = 0; first <= longest; first += width) {
        double count = 0;
        for (std::size_t length = first; length < std::min(first + width, group.lengths.size()); ++length)
            count += static_cast<double>(group.lengths[length]);
        series.add(static_cast<double>(first) + static_cast<double>(width - 1) / 2, count / texts);
    }
    return series;
}

} // namespace

Figure frequentWordsFigure(const std::vector<WordCount>& words, const QString& group, Ink ink)
{
    Figure figure{.title = QObject::tr("Frequent words: %1").arg(group),
                  .hint = QObject::tr("A longer bar is a word that occurs more often."),
                  .x = {QObject::tr("Occurrences"), 0, {}, Axis::Format::Integer},
                  .series = {{.kind = Series::Kind::Bars, .ink = ink}}};
    for (const WordCount& word : std::span(words).first(std::min(words.size(), wordBars))) {
        addWordBar(figure, word.word, static_cast<double>(word.count),
                   QObject::tr("Occurrences: %1").arg(countLabel(word.count)));
    }
    return figure;
}

Figure wordCloudFigure(const std::vector<WordCount>& words, const QString& group, Ink ink)
{
    Series cloud{.kind = Series::Kind::Cloud, .ink = ink};
    for (const WordCount& word : words) {
        cloud.add(static_cast<double>(cloud.x.size()), static_cast<double>(word.count));
        cloud.tips << qt(word.word);
    }
    return {.title = QObject::tr("Word cloud: %1").arg(group),
            .hint = QObject::tr("A larger word occurs more often."),
            .x = {.categories = cloud.tips, .hidden = true},
            .y = {.hidden = true},
            .series = {cloud}};
}

Figure textLengthsFigure(const TextProfile& profile, const QStringList& classes)
{
    constexpr std::size_t mostLines = 7;
    constexpr std::size_t mostPoints = 30;
    const std::size_t longest = profile.all.lengthAt(0.99);
    const std::size_t width = 1 + longest / mostPoints;
    Figure figure{
        .title = QObject::tr("Lengths of the texts"),
        .hint =
            QObject::tr("Half of the texts have at most %1 words, 99% at most %2, and the longest has %3.")
                .arg(countLabel(profile.all.lengthAt(0.5)), countLabel(longest), countLabel(profile.all.lengthAt(1))),
        .x = {QObject::tr("Words in a text"), 0, {}, Axis::Format::Integer},
        .y = {QObject::tr("Share of the texts"), 0, {}, Axis::Format::Percent}};
    for (std::size_t c = 0; c < profile.byClass.size() && profile.byClass.size() <= mostLines; ++c) {
        if (profile.byClass[c].textCount() == 0)
            continue;
        figure.series.push_back(lengthSeries(profile.byClass[c], longest, width));
        figure.series.back().name = classes[static_cast<qsizetype>(c)];
        figure.series.back().ink = Ink::series(c);
    }
    if (figure.series.empty() && profile.all.textCount() > 0)
        figure.series.push_back(lengthSeries(profile.all, longest, width));
    return figure;
}

Figure rankedWordsFigure(const std::vector<RankedWord>& words, const QString& title, const QString& hint, Ink ink)
{
    Figure figure{.title = title,
                  .hint = words.empty() ? QObject::tr("None occurs often enough to be listed.") : hint,
                  .x = {QObject::tr("Log odds for each occurrence"), 0},
                  .series = {{.kind = Series::Kind::Bars, .ink = ink}}};
    for (const RankedWord& word : std::span(words).first(std::min(words.size(), wordBars))) {
        addWordBar(figure, word.text, word.logOdds,
                   QObject::tr("Log odds: +%1\nOccurrences: %2")
                       .arg(qt(formatFixed(word.logOdds, 2)), countLabel(word.occurrences)));
    }
    return figure;
}

} // namespace thymus
