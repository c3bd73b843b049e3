#include "widgets/plots/greyscale.h"

#include <algorithm>

namespace thymus {

Figure inGreyscale(Figure figure)
{
    std::vector<Ink> colours;
    const auto placeOf = [&colours](const Ink& ink) {
        return static_cast<int>(std::ranges::find_if(colours, [&](const Ink& one) { return one.hasColourOf(ink); }) -
                                colours.begin());
    };
    for (const Series& series : figure.series) {
        if (!series.ink.isNeutral() && placeOf(series.ink) == std::ssize(colours))
            colours.push_back(series.ink);
    }
    const auto makeGrey = [&](Ink& ink, int darkest, int lightest) {
        const int steps = std::max(1, static_cast<int>(colours.size()) - 1);
        const int level = darkest + (lightest - darkest) * std::min(placeOf(ink), steps) / steps;
        ink.own = ink.isNeutral() ? std::nullopt : std::optional(qRgb(level, level, level));
    };
    // Where lines of one colour differ in their dash, the dash says something of its own.
    const bool hasDashes = std::ranges::any_of(figure.series, [&](const Series& one) {
        return !one.ink.isNeutral() && std::ranges::any_of(figure.series, [&](const Series& other) {
            return one.kind == Series::Kind::Line && other.kind == one.kind && other.ink.hasColourOf(one.ink) &&
                   other.dash != one.dash;
        });
    });
    for (Series& series : figure.series) {
        // A thin mark is lost in a grey that suits an area.
        const bool thin = series.kind == Series::Kind::Line || series.kind == Series::Kind::Points;
        if (!series.ink.isNeutral() && !hasDashes)
            series.dash = static_cast<Qt::PenStyle>(Qt::SolidLine + placeOf(series.ink) % 5);
        if (!series.ink.isNeutral() && series.marker == Series::Marker::Circle)
            series.marker = static_cast<Series::Marker>(placeOf(series.ink) % 5);
        makeGrey(series.ink, thin ? 0 : 70, thin ? 130 : 195);
    }
    for (Guide& guide : figure.guides)
        makeGrey(guide.ink, 0, 130);
    for (Annotation& note : figure.annotations) {
        makeGrey(note.ink, 0, 90);
        if (note.box)
            makeGrey(*note.box, 70, 195);
    }
    return figure;
}

const Theme& greyTheme()
{
    static const Theme colours{false,    0xF7F7F7, 0xFFFFFF, 0xE0E0E0, 0x1A1A1A, 0x666666,
                               0x333333, 0xFFFFFF, 0x555555, 0x555555, 0x555555};
    return colours;
}

} // namespace thymus
