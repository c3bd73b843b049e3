#pragma once

#include "core/explain/word_shares.h"

#include <QWidget>

#include <array>

class QLabel;

namespace thymus {

class TextView;

/// A row's texts coloured word by word, with a key to the colours and the sum of the parts.
class ScoredTextPanel : public QWidget {
    Q_OBJECT

public:
    explicit ScoredTextPanel(int mostTextPixels);

    void showScores(const WordScores& scores, const Schema& schema, Contrast contrast);

private:
    void paintSwatches();

    TextView* m_text;
    QLabel* m_sum;
    /// For the favoured class and its rival.
    std::array<QLabel*, 2> m_swatches;
    std::array<QLabel*, 2> m_classes;
    Contrast m_contrast;
};

} // namespace thymus
