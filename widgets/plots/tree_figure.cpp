#include "widgets/plots/tree_figure.h"

#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/math/softmax.h"
#include "widgets/forms/parts.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace thymus {
namespace {

int endsWithin(const TreeOutline& node, int levels)
{
    int ends = 0;
    for (const TreeOutline& child : levels > 0 ? std::span(node.children) : std::span<const TreeOutline>())
        ends += endsWithin(child, levels - 1);
    return std::max(ends, 1);
}

int levelsWithin(const TreeOutline& root, int mostEnds, int mostLevels)
{
    int levels = 0;
    while (levels < mostLevels && endsWithin(root, levels + 1) > endsWithin(root, levels) &&
           endsWithin(root, levels + 1) <= mostEnds)
        ++levels;
    return levels;
}

std::size_t nodesBelow(const TreeOutline& node)
{
    std::size_t count = node.omitted + node.children.size();
    for (const TreeOutline& child : node.children)
        count += nodesBelow(child);
    return count;
}

/// Broken between words. The figure shortens the last line if it is too long.
QStringList linesOfTest(const QString& test)
{
    constexpr qsizetype letters = 21;
    constexpr qsizetype mostLines = 3;
    QStringList lines;
    for (const QString& word : test.simplified().split(' ')) {
        if (lines.isEmpty() || (lines.size() < mostLines && lines.back().size() + 1 + word.size() > letters))
            lines << word;
        else
            lines.back() += ' ' + word;
    }
    return lines;
}

/// Lays the nodes out in columns 1 wide, and in pixels downwards. Each end gets a band of its own.
class TreeLayout {
public:
    TreeLayout(const Schema& schema, int levels) : m_schema(schema), m_levels(levels) {}

    /// Returns the middle of the node's box. Its band is at least `room` tall, so that its parent's box fits.
    double add(const TreeOutline& node, int level, double room)
    {
        const std::size_t best = argMax(node.shares);
        const bool open = level < m_levels && !node.children.empty();
        QStringList lines = linesOfTest(qt(node.text));
        lines << qt(m_schema.classes()[best]).simplified() + ": " + percentLabel(node.shares[best])
              << QObject::tr("n = %1").arg(countLabel(std::llround(node.rows)));
        if (!open && nodesBelow(node) > 0) {
            lines.back() += " …";
            isCut = true;
        }
        room = std::max(room, 14.0 * static_cast<double>(lines.size()) + 14);

        double middle = height + room / 2;
        if (open) {
            std::vector<double> children;
            children.reserve(node.children.size());
            for (const TreeOutline& child : node.children)
                children.push_back(add(child, level + 1, room / static_cast<double>(node.children.size())));
            middle = (children.front() + children.back()) / 2;
            for (const double y : children) {
                branches.x.insert(branches.x.end(),
                                  {level + 0.0, level + 0.5, level + 0.5, level + 1.0, missingNumber});
                branches.y.insert(branches.y.end(), {middle, middle, y, y, missingNumber});
            }
        } else {
            height += room;
        }
        boxes.push_back({.x = static_cast<double>(level),
                         .y = middle,
                         .text = lines.join('\n'),
                         .box = Ink::series(best).faded(open ? 0.45 : 1),
                         .width = 0.94});
        classes[best] = {.kind = Series::Kind::Bars, .name = qt(m_schema.classes()[best]), .ink = Ink::series(best)};
        return middle;
    }

    Series branches{.ink = {&Theme::muted}, .size = 1};
    std::vector<Annotation> boxes;
    /// For the legend.
    std::map<std::size_t, Series> classes;
    double height = 0;
    bool isCut = false;

private:
    const Schema& m_schema;
    int m_levels;
};

} // namespace

int usualTreeLevels(const TreeOutline& root)
{
    return levelsWithin(root, 8, 4);
}

int mostTreeLevels(const TreeOutline& root)
{
    return levelsWithin(root, 32, 12);
}

Figure treeFigure(const TrainedModel& trained, const TreeOutline& root, int levels)
{
    const Schema& schema = *trained.schema;
    levels = std::clamp(levels, 0, mostTreeLevels(root));
    TreeLayout layout(schema, levels);
    layout.add(root, 0, 0);
    Figure figure{
        .title = QObject::tr("%1 for %2").arg(qt(displayName(trained.spec)), qt(schema.target->name)),
        .hint = QObject::tr("Read from left to right. A box gives a test, the most common class of the n training rows "
                            "that pass it, and that class's share."),
        .x = {.minimum = -0.5, .maximum = levels + 0.5, .hidden = true},
        .y = {.minimum = 0, .maximum = layout.height, .reversed = true, .hidden = true},
        .series = {std::move(layout.branches)},
        .annotations = std::move(layout.boxes),
        .printSize = {std::max(605, 145 * (levels + 1)), qRound(layout.height) + 90}};
    if (layout.isCut)
        figure.hint += ' ' + QObject::tr("Further tests follow a box with three dots.");
    for (auto& label : layout.classes)
        figure.series.push_back(std::move(label.second));
    return figure;
}

} // namespace thymus
