#include "widgets/report/document.h"

#include "core/base/files.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/figure_edits.h"
#include "widgets/plots/figure_export.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

namespace thymus {
namespace {

class HtmlWriter {
public:
    QString operator()(const Document::Heading& heading) const { return element("h2", heading.text); }

    QString operator()(const Document::Paragraph& paragraph) const
    {
        using Style = Document::Paragraph::Style;
        return element(paragraph.style == Style::Code ? "pre" : "p", paragraph.text,
                       paragraph.style == Style::Lead ? "lead" : "");
    }

    QString operator()(const Table& table)
    {
        return "<figure>" + element("figcaption", m_captions.next(table)) + "<div class=\"wide\">" +
               qt(tableAsHtml(table)) + "</div>" + element("p", qt(table.note), "note") + "</figure>\n";
    }

    QString operator()(const Figure& figure)
    {
        return QString("<figure><img alt=\"%1\" src=\"data:image/svg+xml;base64,%2\">%3</figure>\n")
            .arg(figure.title.toHtmlEscaped(), QString::fromLatin1(drawingAsSvg(drawingOf(figure, false)).toBase64()),
                 element("figcaption", m_captions.next(figure)));
    }

    static QString element(const QString& tag, const QString& text, const QString& style = {})
    {
        const QString attribute = style.isEmpty() ? style : " class=\"" + style + '"';
        return text.isEmpty() ? text : QString("<%1%2>%3</%1>\n").arg(tag, attribute, text.toHtmlEscaped());
    }

private:
    Captions m_captions;
};

} // namespace

QString Captions::next(const Table& table)
{
    return QObject::tr("Table %1. %2").arg(QString::number(++m_tables), qt(table.title));
}

QString Captions::next(const Figure& figure)
{
    return QObject::tr("Figure %1. %2").arg(QString::number(++m_figures), textOf(figure));
}

QString Captions::textOf(const Figure& figure)
{
    const bool ended = figure.title.isEmpty() || figure.title.endsWith('.');
    return (figure.title + (ended ? " " : ". ") + figure.hint).trimmed();
}

void applyFigureEdits(Document& document, const Settings& settings)
{
    applyFigureEdits(document, FigureEdits::of(settings));
}

void applyFigureEdits(Document& document, const FigureEdits& edits)
{
    for (Document::Block& block : document.blocks) {
        if (auto* figure = std::get_if<Figure>(&block))
            *figure = edits.appliedTo(std::move(*figure));
    }
}

QByteArray documentAsHtml(const Document& document)
{
    QString html = R"(<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.55 Roboto, Arial, sans-serif; color: #1B2230; background: #FFF; max-width: 760px; margin: 48px auto; padding: 0 16px; }
h1, h2 { font-weight: 500; line-height: 1.25; } h1 { margin-bottom: 4px; } h2 { margin-top: 36px; }
p, pre { white-space: pre-wrap; overflow-wrap: anywhere; } pre { background: #F6F7F9; padding: 12px; font-size: 13px; }
figure { margin: 24px 0; break-inside: avoid; } img { display: block; max-width: 100%; margin: auto; }
figcaption, .note { color: #5F6B7E; font-size: 13px; margin: 6px 0; } .lead { font-size: 17px; font-weight: 500; }
.wide { overflow-x: auto; } table { width: 100%; font-size: 14px; font-variant-numeric: tabular-nums; }
</style>
)";
    html += HtmlWriter::element("title", document.title) + "</head>\n<body>\n";
    html += HtmlWriter::element("h1", document.title) + HtmlWriter::element("p", document.subtitle, "note");
    HtmlWriter writer;
    for (const Document::Block& block : document.blocks)
        html += std::visit(writer, block);
    return (html + "</body>\n</html>\n").toUtf8();
}

QByteArray documentAsPdf(const Document& document)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(document.title);
    writer.setCreator("Thymus");
    writer.setResolution(96);
    writer.setPageSize(QPageSize(QPageSize::A4));
    writer.setPageMargins({});
    {
        const PagedDocument pages(document);
        QPainter painter(&writer);
        for (std::size_t page = 0; page < pages.pageCount(); ++page) {
            if (page > 0)
                writer.newPage();
            pages.paint(page, painter);
        }
    }
    return buffer.data();
}

void writeReport(const std::filesystem::path& path, const Document& document)
{
    checkOutputPath(path, {}, {".pdf", ".docx", ".html"});
    const std::string extension = extensionOf(path);
    const auto format = extension == ".pdf" ? documentAsPdf : extension == ".docx" ? documentAsWord : documentAsHtml;
    writeFile(path, format(document).toStdString());
}

} // namespace thymus
