#pragma once

#include "widgets/plots/figure.h"

#include <map>

namespace thymus {

struct Settings;

/// A text of a figure that can be edited. Its key holds the words that Thymus wrote, so that an edit never lands on
/// an axis that has come to show something else.
struct FigureText {
    QString key;
    /// Such as "X axis".
    QString label;
    QString text;
};

/// Marks of a figure that are edited together.
struct FigureCurve {
    /// Its name, without a score that follows it. Empty for the coloured marks of a figure that has no legend.
    QString key;
    Ink ink;
};

std::vector<FigureText> textsOf(const Figure& figure);
std::vector<FigureCurve> curvesOf(const Figure& figure);

struct CurveEdit {
    std::optional<QString> name = {};
    std::optional<QRgb> colour = {};
    bool hidden = false;

    bool operator==(const CurveEdit&) const = default;
};

/// What the user has changed in one figure.
struct FigureEdit {
    /// By the keys of `textsOf` and `curvesOf`.
    std::map<QString, QString> texts = {};
    std::map<QString, CurveEdit> curves = {};
    std::optional<QSize> size = {};
    std::optional<PrintStyle> style = {};

    bool operator==(const FigureEdit&) const = default;
};

inline constexpr int leastFigurePixels = 190;
inline constexpr int mostFigurePixels = 1900;
inline constexpr double leastFontPoints = 6;
inline constexpr double mostFontPoints = 18;

/// All of a project's edits.
struct FigureEdits {
    /// By `Figure::identity`.
    std::map<QString, FigureEdit> figures = {};
    /// Of each figure that has no style of its own.
    PrintStyle style = {};

    /// Anything unreadable in the settings counts as not edited.
    static FigureEdits of(const Settings& settings);
    void storeIn(Settings& settings) const;

    Figure appliedTo(Figure figure) const;

    bool operator==(const FigureEdits&) const = default;
};

} // namespace thymus
