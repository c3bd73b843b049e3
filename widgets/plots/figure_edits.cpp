#include "widgets/plots/figure_edits.h"

#include "core/project/project.h"

#include <QObject>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

constexpr const char* figureEditsPage = "figures";

/// Calls `visit(key, label, text)`, for a figure that is constant or not.
template <class AnyFigure, class Visit>
void visitFigureTexts(AnyFigure& figure, const Visit& visit)
{
    visit("title", QObject::tr("Title"), figure.title);
    if (!figure.x.hidden)
        visit("x:" + figure.x.label, QObject::tr("X axis"), figure.x.label);
    if (!figure.y.hidden)
        visit("y:" + figure.y.label, QObject::tr("Y axis"), figure.y.label);
    if (std::ranges::any_of(figure.series, &Series::onRightAxis))
        visit("right:" + figure.rightY.label, QObject::tr("Right axis"), figure.rightY.label);
    if (figure.heatMap)
        visit("scale:" + figure.heatMap->label, QObject::tr("Colour scale"), figure.heatMap->label);
    visit("hint:" + figure.hint, QObject::tr("Caption"), figure.hint);
}

const QString& curveKeyOf(const Series& series)
{
    return series.key.isEmpty() ? series.name : series.key;
}

/// The curve that marks without a name go with: the only one of their colour. Null if there is none.
const FigureCurve* curveOfInk(const std::vector<FigureCurve>& curves, const Ink& ink)
{
    const auto fits = [&](const FigureCurve& curve) { return curve.ink.hasColourOf(ink); };
    return !ink.isNeutral() && std::ranges::count_if(curves, fits) == 1 ? &*std::ranges::find_if(curves, fits)
                                                                        : nullptr;
}

bool labelsBarOf(const Annotation& note, const Series& series)
{
    return series.kind == Series::Kind::Bars && std::ranges::count(series.y, note.y) > 0;
}

/// A figure with a row for each name, or with boxes of text, needs more room for a larger font.
QSize sizeForFont(const Figure& figure)
{
    const double scale = std::max(1.0, figure.print.points / PrintStyle::usualPoints);
    if (std::ranges::any_of(figure.annotations, [](const Annotation& note) { return note.width > 0; }))
        return figure.printSize * scale;
    return {figure.printSize.width(), qRound(figure.printSize.height() * (figure.y.categories.isEmpty() ? 1 : scale))};
}

void editCurves(Figure& figure, const std::map<QString, CurveEdit>& edits)
{
    const std::vector<FigureCurve> curves = curvesOf(figure);
    const auto editOf = [&](const QString& key, const Ink& ink) {
        const FigureCurve* curve = key.isEmpty() ? curveOfInk(curves, ink) : nullptr;
        const auto found = key.isEmpty() && !curve ? edits.end() : edits.find(curve ? curve->key : key);
        return found == edits.end() ? CurveEdit() : found->second;
    };
    const auto isHidden = [&](const Series& series) { return editOf(curveKeyOf(series), series.ink).hidden; };
    std::erase_if(figure.annotations, [&](const Annotation& note) {
        return editOf({}, note.ink).hidden || std::ranges::any_of(figure.series, [&](const Series& series) {
                   return labelsBarOf(note, series) && isHidden(series);
               });
    });
    std::erase_if(figure.series, isHidden);
    for (Series& series : figure.series) {
        const QString key = curveKeyOf(series);
        const CurveEdit edit = editOf(key, series.ink);
        series.ink.own = edit.colour;
        if (const qsizetype place = series.name.indexOf(key); edit.name && place >= 0 && !key.isEmpty())
            series.name = edit.name->isEmpty() ? QString() : series.name.replace(place, key.size(), *edit.name);
    }
    for (Annotation& note : figure.annotations) {
        for (Ink* ink : {&note.ink, note.box ? &*note.box : &note.ink})
            ink->own = editOf({}, *ink).colour;
    }
}

Json printStyleJson(const PrintStyle& style)
{
    return {{"font", style.font.toStdString()}, {"points", style.points}, {"greyscale", style.greyscale}};
}

PrintStyle printStyleFrom(const Json& json)
{
    return {QString::fromStdString(json.at("font")),
            std::clamp(json.at("points").get<double>(), leastFontPoints, mostFontPoints), json.at("greyscale")};
}

Json figureEditJson(const FigureEdit& edit)
{
    Json json{{"texts", Json::object()}, {"curves", Json::object()}};
    for (const auto& [key, text] : edit.texts)
        json["texts"][key.toStdString()] = text.toStdString();
    for (const auto& [key, curve] : edit.curves) {
        Json& stored = json["curves"][key.toStdString()];
        stored["hidden"] = curve.hidden;
        if (curve.name)
            stored["name"] = curve.name->toStdString();
        if (curve.colour)
            stored["colour"] = QColor(*curve.colour).name().toStdString();
    }
    if (edit.size)
        json["size"] = {edit.size->width(), edit.size->height()};
    if (edit.style)
        json["style"] = printStyleJson(*edit.style);
    return json;
}

FigureEdit figureEditFrom(const Json& json)
{
    FigureEdit edit;
    for (const auto& text : json.at("texts").items())
        edit.texts[QString::fromStdString(text.key())] = QString::fromStdString(text.value());
    for (const auto& item : json.at("curves").items()) {
        const Json& stored = item.value();
        CurveEdit& curve = edit.curves[QString::fromStdString(item.key())];
        curve.hidden = stored.at("hidden");
        if (stored.contains("name"))
            curve.name = QString::fromStdString(stored.at("name"));
        if (stored.contains("colour"))
            curve.colour = QColor(QString::fromStdString(stored.at("colour"))).rgb();
    }
    if (json.contains("size")) {
        const auto side = [&](std::size_t index) {
            return qRound(std::clamp<double>(json.at("size").at(index), leastFigurePixels, mostFigurePixels));
        };
        edit.size = QSize(side(0), side(1));
    }
    if (json.contains("style"))
        edit.style = printStyleFrom(json.at("style"));
    return edit;
}

} // namespace

std::vector<FigureText> textsOf(const Figure& figure)
{
    std::vector<FigureText> texts;
    visitFigureTexts(figure, [&](const QString& key, const QString& label, const QString& text) {
        texts.push_back({key, label, text});
    });
    return texts;
}

std::vector<FigureCurve> curvesOf(const Figure& figure)
{
    std::vector<FigureCurve> curves;
    for (const Series& series : figure.series) {
        if (!series.name.isEmpty() && std::ranges::count(curves, curveKeyOf(series), &FigureCurve::key) == 0)
            curves.push_back({curveKeyOf(series), series.ink});
    }
    const auto coloured = std::ranges::find_if(figure.series, [](const Series& one) { return !one.ink.isNeutral(); });
    const auto fits = [&](const Series& one) { return one.ink.isNeutral() || one.ink.hasColourOf(coloured->ink); };
    if (curves.empty() && coloured != figure.series.end() && std::ranges::all_of(figure.series, fits))
        curves.push_back({curveKeyOf(*coloured), coloured->ink});
    return curves;
}

FigureEdits FigureEdits::of(const Settings& settings)
{
    const Json state = settings.pageState(figureEditsPage);
    if (state.is_null())
        return {};
    try {
        FigureEdits edits{{}, printStyleFrom(state.at("style"))};
        for (const auto& figure : state.at("figures").items())
            edits.figures[QString::fromStdString(figure.key())] = figureEditFrom(figure.value());
        return edits;
    } catch (const Json::exception&) {
        return {};
    }
}

void FigureEdits::storeIn(Settings& settings) const
{
    Json stored = Json::object();
    for (const auto& [identity, edit] : figures) {
        if (edit != FigureEdit())
            stored[identity.toStdString()] = figureEditJson(edit);
    }
    if (stored.empty() && style == PrintStyle())
        settings.pages.erase(figureEditsPage);
    else
        settings.pages[figureEditsPage] = jsonText({{"style", printStyleJson(style)}, {"figures", stored}});
}

Figure FigureEdits::appliedTo(Figure figure) const
{
    const auto found = figures.find(figure.identity());
    const FigureEdit edit = found == figures.end() ? FigureEdit() : found->second;
    visitFigureTexts(figure, [&](const QString& key, const QString& /*label*/, QString& text) {
        if (const auto typed = edit.texts.find(key); typed != edit.texts.end())
            text = typed->second;
    });
    if (!edit.curves.empty())
        editCurves(figure, edit.curves);
    figure.print = edit.style.value_or(style);
    figure.printSize = edit.size.value_or(sizeForFont(figure));
    return figure;
}

} // namespace thymus
