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
    /// In place of the role's colour, in every theme.
    std::optional<QRgb> own = {};

    static Ink series(std::size_t index) { return {nullptr, index}; }
    Ink faded(double share) const { return {role, index, opacity * share, own}; }
    /// Whatever their opacity, and before any edit.
    bool hasColourOf(const Ink& other) const { return role == other.role && index == other.index; }
    /// Of text, paper and lines that only guide the eye.
    bool isNeutral() const;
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

    enum class Marker { Circle, Square, Triangle, Diamond, Ring };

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
    Marker marker = Marker::Circle;
    /// The part of `name` that stays when a score in it changes. Edits know the series by it; all of `name` if empty.
    QString key = {};
    /// Drawn above the others, with its place in the legend unchanged.
    bool onTop = false;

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
    /// None, or one for each cell, row by row. Each is drawn if it fits its cell.
    QStringList texts = {};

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
    /// The colour of a frame around the text.
    std::optional<Ink> box = {};
    /// In units of the x axis. A longer line of the text is shortened. 0 sets no limit.
    double width = 0;
    /// It is left out if it would touch an earlier annotation, or the figure's edge.
    bool yields = false;
};

/// A line right across the plot, at a value of x (vertical) or of y.
struct Guide {
    Qt::Orientation orientation = Qt::Vertical;
    double value = 0;
    Ink ink = {&Theme::muted};
    Qt::PenStyle dash = Qt::DashLine;
};

/// How a figure looks in an exported file and in a report.
struct PrintStyle {
    static constexpr double usualPoints = 9;

    /// A family; the window's if empty.
    QString font = {};
    double points = usualPoints;
    bool greyscale = false;

    QFont fontOf(int pixels, QFont::Weight weight = QFont::Normal) const;
    bool operator==(const PrintStyle&) const = default;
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
    PrintStyle print = {};
    /// For a figure whose title holds a number that changes, or differs between the window and the report.
    QString key = {};

    /// Edits know the figure by it.
    const QString& identity() const { return key.isEmpty() ? title : key; }
};

/// A model's colour and dash, by its place among the learners of its run. The baseline is grey.
Series modelSeries(const std::vector<Spec>& learners, std::size_t index, Series::Kind kind = Series::Kind::Line);
Ink modelInk(const std::vector<Spec>& learners, std::size_t index);

} // namespace thymus
