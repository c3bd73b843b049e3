#pragma once

#include "core/explain/word_ranking.h"
#include "core/text/text_profile.h"
#include "widgets/plots/figure.h"

namespace thymus {

// `group` is a class, or words such as "all texts".
Figure frequentWordsFigure(const std::vector<WordCount>& words, const QString& group, Ink ink);
Figure wordCloudFigure(const std::vector<WordCount>& words, const QString& group, Ink ink);
/// A line for each class, or one for all texts if the classes are many.
Figure textLengthsFigure(const TextProfile& profile, const QStringList& classes);

Figure rankedWordsFigure(const std::vector<RankedWord>& words, const QString& title, const QString& hint, Ink ink);

} // namespace thymus
