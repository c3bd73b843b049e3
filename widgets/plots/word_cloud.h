#pragma once

#include "widgets/plots/figure.h"

class QPainter;

namespace thymus {

struct PlacedWord {
    /// Its place in the cloud's list.
    qsizetype index = 0;
    QFont font;
    QRectF box;
};

/// Along a spiral from the middle, largest first. No two overlap; a word that finds no room is left out.
std::vector<PlacedWord> layOutCloud(const Series& cloud, QSizeF size, const PrintStyle& style = {});
void paintCloud(QPainter& painter, const Series& cloud, const std::vector<PlacedWord>& words, QPointF corner,
                const Theme& colours);

} // namespace thymus
