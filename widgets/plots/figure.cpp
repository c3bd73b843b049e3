#include "widgets/plots/figure.h"

#include "core/base/text.h"
#include "core/eval/plan.h"
#include "core/learners/catalogue.h"

#include <algorithm>

namespace thymus {
namespace {

/// The default models keep their styles whatever else is ticked; the others take the free ones in order.
std::size_t modelStyleIndex(const std::vector<Spec>& learners, std::size_t index)
{
    static const std::vector<Spec> regulars{{"aiswnb", {}}, {"nb", {}}, {"interaction", {}}};
    const auto placeAmongRegulars = [](const Spec& spec) {
        return static_cast<std::size_t>(std::ranges::find(regulars, spec) - regulars.begin());
    };
    if (const std::size_t place = placeAmongRegulars(learners[index]); place < regulars.size())
        return place;
    const auto isOther = [&](const Spec& spec) {
        return !isBaseline(spec) && placeAmongRegulars(spec) == regulars.size();
    };
    return regulars.size() + std::ranges::count_if(std::span(learners).first(index), isOther);
}

} // namespace

QColor Ink::in(const Theme& colours) const
{
    QColor colour = own ? QColor(*own) : role ? colours.*role : colours.series(index);
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

bool Ink::isNeutral() const
{
    return role == &Theme::text || role == &Theme::muted || role == &Theme::border || role == &Theme::card;
}

QFont PrintStyle::fontOf(int pixels, QFont::Weight weight) const
{
    QFont chosen = themeFont(pixels, weight);
    if (!font.isEmpty())
        chosen.setFamilies(QStringList{font} + chosen.families());
    return chosen;
}

QString Axis::valueText(double value) const
{
    if (!categories.isEmpty())
        return categories.value(std::lround(value));
    if (format == Format::Date)
        return QString::fromStdString(thymus::valueText(ColumnType::Date, std::round(value)));
    if (format == Format::Percent)
        return QString::fromStdString(formatSignificant(100 * value, 4)) + '%';
    return QString::fromStdString(formatSignificant(value, format == Format::Integer ? 15 : 6));
}

Ink modelInk(const std::vector<Spec>& learners, std::size_t index)
{
    return isBaseline(learners[index]) ? Ink{&Theme::muted}.faded(0.75) : Ink::series(modelStyleIndex(learners, index));
}

Series modelSeries(const std::vector<Spec>& learners, std::size_t index, Series::Kind kind)
{
    // Four dashes against seven colours give 28 styles, and tell neighbours apart in grey print.
    static constexpr Qt::PenStyle dashes[] = {Qt::SolidLine, Qt::DashLine, Qt::DashDotLine, Qt::DotLine};
    const bool baseline = isBaseline(learners[index]);
    const QString name = QString::fromStdString(displayName(learners[index]));
    return {.kind = kind,
            .name = name,
            .ink = modelInk(learners, index),
            .size = baseline && kind == Series::Kind::Line ? 1.0 : 0.0,
            .dash = baseline ? Qt::SolidLine : dashes[modelStyleIndex(learners, index) % std::size(dashes)],
            .key = name};
}

} // namespace thymus
