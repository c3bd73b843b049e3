#pragma once

#include "core/explain/word_shares.h"

#include <QTextEdit>

namespace thymus {

/// A class's place in the series palette. The palette repeats, so a rival that would look the same takes the next
/// colour.
std::size_t contrastColour(Contrast contrast, Code label);

/// Users' texts to read and copy. It is as tall as its text, up to a limit, and then scrolls.
class TextView : public QTextEdit {
    Q_OBJECT

public:
    explicit TextView(const QString& name, int mostPixels = 160);

    /// A word has the colour of the class that it speaks for: the more evidence, the stronger.
    void showTexts(std::vector<ScoredText> texts, Contrast contrast = {}, const std::vector<std::string>& classes = {});

private:
    void fill();
    QTextCharFormat formatOf(double logOdds, double strongest) const;

    std::vector<ScoredText> m_texts;
    Contrast m_contrast;
    std::vector<std::string> m_classes;
};

} // namespace thymus
