#pragma once

#include "core/base/matrix.h"
#include "core/base/spec.h"
#include "widgets/theme/theme.h"

#include <QStringList>

#include <optional>

// A figure is plain data. The same value is drawn in the window, in an exported file and in a report.
namespace thymus {

/// A colour by its role, so that a figure follows the window's theme and still prints on white.
struct Ink {
    /// Null for a colour of the series palette.
    QColor Theme::* role = &Theme::accent;
    std::size_t index = 0;
    double opacity = 1;

    static Ink series(std::size_t index) { return {nullptr, index}; }
    Ink faded(double share) const { return {role, index, opacity * share}; }
    QColor in(const Theme& colours) const;
};

struct Axis {
    enum class Format { Number, Integer, Percent, Date };

    QString label = {};
    /// Fitted to the data unless given.
    std::optional<double> minimum = {};
    std::optional<double> maximum = {};
    Format format = Format::Number;
    /// Names at 0, 1, 2... They are shortened and thinned to fit. On the y axis the first is at the top.
    QStringList categories = {};
    bool reversed = false;
    bool hidden = false;

    QString valueText(double value) const;
};

struct Series {
    enum class Kind {
        Line,
        Points,
        /// The area between `y` and `base`.
        Band,
        /// From `base` (0 unless given) to `y`, around `x`.
        Columns,
        /// From `base` (0 unless given) to `x`, around `y`.
        Bars,
        /// The words in `tips`, by falling `y`, which is their count. It fills the plot and needs no axes.
        Cloud
    };

    Kind kind = Kind::Line;
    /// Its entry in the legend; none if empty.
    QString name = {};
    /// NaN breaks a line.
    std::vector<double> x = {};
    std::vector<double> y = {};
    std::vector<double> base = {};
    Ink ink = {};
    /// A line's width or a point's diameter in pixels; a bar's thickness in axis units. 0 gives the usual one.
    double size = 0;
    Qt::PenStyle dash = Qt::SolidLine;
    /// What to say of each point on hover, in place of its coordinates.
    QStringList tips = {};
    bool onRightAxis = false;

    void add(double atX, double atY)
    {
        x.push_back(atX);
        y.push_back(atY);
    }
};

/// Cell (row, column) is drawn around (`xOf(column)`, `yOf(row)`). NaN is left blank.
struct HeatMap {
    Matrix cells;
    QString label = {};
    double minimum = 0;
    double maximum = 1;
    /// Two hues that meet in the middle of the range.
    bool diverging = false;
    double firstX = 0;
    double firstY = 0;
    double stepX = 1;
    double stepY = 1;

    double xOf(double column) const { return firstX + stepX * column; }
    double yOf(double row) const { return firstY + stepY * row; }
};

struct Annotation {
    double x = 0;
    double y = 0;
    QString text = {};
    /// Which part of the text lies on the point.
    Qt::Alignment alignment = Qt::AlignCenter;
    Ink ink = {&Theme::text};
};

/// A line right across the plot, at a value of x (vertical) or of y.
struct Guide {
    Qt::Orientation orientation = Qt::Vertical;
    double value = 0;
    Ink ink = {&Theme::muted};
    Qt::PenStyle dash = Qt::DashLine;
};

struct Figure {
    /// A legend that does not fit inside goes below.
    enum class Legend { Below, BottomRight, TopRight, TopLeft, BottomLeft };

    QString title = {};
    /// One line on how to read it.
    QString hint = {};
    Axis x = {};
    Axis y = {};
    Axis rightY = {};
    /// Later ones are drawn on top.
    std::vector<Series> series = {};
    std::optional<HeatMap> heatMap = {};
    std::vector<Guide> guides = {};
    std::vector<Annotation> annotations = {};
    Legend legend = Legend::Below;
    /// When exported, in pixels at 96 to the inch: 16 cm wide unless changed.
    QSize printSize = {605, 420};
};

/// A model's colour and dash, by its place among the learners of its run. The baseline is grey.
Series modelSeries(const std::vector<Spec>& learners, std::size_t index, Series::Kind kind = Series::Kind::Line);
Ink modelInk(const std::vector<Spec>& learners, std::size_t index);

} // namespace thymus
