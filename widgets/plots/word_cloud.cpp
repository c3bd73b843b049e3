#include "widgets/plots/word_cloud.h"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace thymus {
namespace {

constexpr int leastCloudPixels = 10;

std::optional<QRectF> freeBox(QSizeF box, QSizeF area, const std::vector<PlacedWord>& taken)
{
    constexpr int turns = 30;
    constexpr int steps = 1500;
    const QRectF whole({}, area);
    const PlacedWord* blocker = nullptr;
    for (int step = 0; step < steps; ++step) {
        // The square root spaces the steps evenly along the spiral.
        const double reach = std::sqrt(static_cast<double>(step) / steps);
        const double angle = 2 * M_PI * turns * reach;
        QRectF place({}, box);
        place.moveCenter(whole.center() +
                         0.55 * reach * QPointF(area.width() * std::cos(angle), area.height() * std::sin(angle)));
        if (!whole.contains(place) || (blocker != nullptr && blocker->box.intersects(place)))
            continue;
        const auto hit =
            std::ranges::find_if(taken, [&](const PlacedWord& word) { return word.box.intersects(place); });
        if (hit == taken.end())
            return place;
        blocker = &*hit;
    }
    return std::nullopt;
}

} // namespace

std::vector<PlacedWord> layOutCloud(const Series& cloud, QSizeF size, const PrintStyle& style)
{
    // A word's height follows the square root of its count, at a scale at which all words cover most of the area.
    double areaAtUnitScale = 1e-9;
    for (qsizetype index = 0; index < cloud.tips.size(); ++index)
        areaAtUnitScale += cloud.y[index] * 0.75 * static_cast<double>(cloud.tips[index].size() + 1);
    const double largest = cloud.y.empty() ? 1 : std::sqrt(cloud.y.front());
    const double scale =
        std::min(std::sqrt(0.65 * size.width() * size.height() / areaAtUnitScale), 0.2 * size.height() / largest);

    std::vector<PlacedWord> placed;
    for (qsizetype index = 0; index < cloud.tips.size(); ++index) {
        const int wanted = std::max(leastCloudPixels, qRound(scale * std::sqrt(cloud.y[index])));
        for (int pixels = wanted; pixels >= leastCloudPixels && 2 * pixels > wanted; pixels = pixels * 4 / 5) {
            const QFont font = style.fontOf(pixels, pixels >= 18 ? QFont::DemiBold : QFont::Normal);
            const QSizeF box(QFontMetricsF(font).horizontalAdvance(cloud.tips[index]) + 6, 1.15 * pixels);
            if (const std::optional<QRectF> place = freeBox(box, size, placed)) {
                placed.push_back({index, font, *place});
                break;
            }
        }
    }
    return placed;
}

void paintCloud(QPainter& painter, const Series& cloud, const std::vector<PlacedWord>& words, QPointF corner,
                const Theme& colours)
{
    constexpr qsizetype colouredWords = 20;
    for (const PlacedWord& word : words) {
        painter.setFont(word.font);
        painter.setPen(word.index < colouredWords ? cloud.ink.in(colours) : colours.muted);
        painter.drawText(word.box.translated(corner), Qt::AlignCenter | Qt::TextDontClip, cloud.tips[word.index]);
    }
}

} // namespace thymus
