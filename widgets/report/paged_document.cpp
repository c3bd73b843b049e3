#include "widgets/forms/parts.h"
#include "widgets/plots/figure_export.h"
#include "widgets/report/document.h"
#include "widgets/report/table_layout.h"

#include <QFontDatabase>
#include <QPainter>
#include <QTextLayout>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

constexpr QRectF textBlock(84, 80, 626, 950);
constexpr double cellPadding = 5;

QFont printFont(int pixels, QFont::Weight weight = QFont::Normal)
{
    QFont font = themeFont(pixels, weight);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

/// Text broken into lines no wider than `width`.
struct Lines {
    Lines(QString text, const QFont& font, double width, const QColor& colour = Theme::light().text)
        : font(font), colour(colour), leading(font.pixelSize() * 1.42)
    {
        QTextLayout layout(text.replace('\n', QChar::LineSeparator), font);
        QTextOption option;
        option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        layout.setTextOption(option);
        layout.beginLayout();
        for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
            line.setLineWidth(width);
            texts << text.mid(line.textStart(), line.textLength()).remove(QChar::LineSeparator).trimmed();
        }
        layout.endLayout();
    }

    double height() const { return leading * static_cast<double>(texts.size()); }

    QFont font;
    QColor colour;
    double leading;
    QStringList texts;
};

/// Flows blocks down pages. A heading stays with what follows it, and a table repeats its header.
class Paginator {
public:
    using Pages = std::vector<std::vector<PagedDocument::Mark>>;

    Pages run(const Document& document)
    {
        flow(Lines(document.title, printFont(24, QFont::Medium), textBlock.width()));
        flow(Lines(document.subtitle, printFont(12), textBlock.width(), Theme::light().muted));
        m_y += 6;
        rule(Theme::light().accent, 1.5);
        m_y += 8;
        for (const Document::Block& block : document.blocks)
            std::visit(*this, block);
        for (std::size_t page = 0; page < m_pages.size(); ++page)
            addFooter(page, document.title);
        return std::move(m_pages);
    }

    void operator()(const Document::Heading& heading) { m_heading = heading.text; }

    void operator()(const Document::Paragraph& paragraph)
    {
        using Style = Document::Paragraph::Style;
        QFont font = paragraph.style == Style::Lead ? printFont(14, QFont::Medium)
                                                    : printFont(paragraph.style == Style::Code ? 11 : 13);
        if (paragraph.style == Style::Code)
            font.setFamilies({QFontDatabase::systemFont(QFontDatabase::FixedFont).family()});
        const Lines lines(paragraph.text, font, textBlock.width());
        beginBlock(std::min(lines.height(), 3 * lines.leading));
        flow(lines);
        m_y += 8;
    }

    void operator()(const Figure& figure)
    {
        const Lines caption = small(m_captions.next(figure));
        const Drawing drawing = drawingOf(figure, false);
        const double scale = std::min({1.0, textBlock.width() / drawing.size.width(), 840.0 / drawing.size.height()});
        const QSizeF size = QSizeF(drawing.size) * scale;
        beginBlock(size.height() + caption.height() + 4);
        const QPointF corner(textBlock.center().x() - size.width() / 2, m_y);
        m_pages.back().emplace_back([drawing, corner, scale](QPainter& painter) {
            painter.save();
            painter.translate(corner);
            painter.scale(scale, scale);
            drawing.paint(painter);
            painter.restore();
        });
        m_y += size.height() + 4;
        flow(caption);
        m_y += 14;
    }

    void operator()(const Table& table)
    {
        const QString caption = m_captions.next(table);
        QString title = caption;
        for (const TablePart& part :
             layOutTable(table, printFont(11, QFont::Medium), textBlock.width(), 2 * cellPadding + 2))
            addTablePart(table, std::exchange(title, QObject::tr("%1 (continued)").arg(caption)), part);
        if (!table.note.empty())
            flow(small(qt(table.note)));
        m_y += 14;
    }

private:
    static Lines small(const QString& text) { return {text, printFont(11), textBlock.width(), Theme::light().muted}; }

    void addTablePart(const Table& table, const QString& caption, const TablePart& part)
    {
        const std::vector<std::size_t>& columns = part.columns;
        const auto addRow = [&](const std::vector<std::string>& cells, QFont::Weight weight, const auto& makeRoom) {
            std::vector<Lines> texts;
            double height = 0;
            for (const std::size_t column : columns) {
                texts.emplace_back(qt(cells[column]).left(600), printFont(11, weight),
                                   part.widths[texts.size()] - 2 * cellPadding);
                height = std::max(height, texts.back().height() + 4);
            }
            makeRoom(height);
            double x = textBlock.left();
            for (std::size_t place = 0; place < columns.size(); ++place) {
                const double width = part.widths[place];
                put(texts[place], texts[place].texts, QRectF(x + cellPadding, m_y + 2, width - 2 * cellPadding, 0),
                    columns[place] < table.textColumns ? Qt::AlignLeft : Qt::AlignRight);
                x += width;
            }
            m_y += height;
        };
        const auto addHeader = [&] {
            rule(Theme::light().text, 1);
            addRow(table.header, QFont::Medium, [](double) {});
            rule(Theme::light().text, 0.5);
        };

        const Lines title(caption, printFont(12, QFont::Medium), textBlock.width());
        beginBlock(title.height() + 20 * static_cast<double>(std::min<std::size_t>(table.rows.size(), 10) + 3));
        flow(title);
        m_y += 3;
        addHeader();
        for (const auto& row : table.rows) {
            addRow(row, QFont::Normal, [&](double height) {
                if (startPageUnlessRoom(height))
                    addHeader();
            });
        }
        rule(Theme::light().text, 1);
        m_y += 5;
    }

    bool startPageUnlessRoom(double height)
    {
        if (m_y + height <= textBlock.bottom() || m_y <= textBlock.top())
            return false;
        m_pages.emplace_back();
        m_y = textBlock.top();
        return true;
    }

    void beginBlock(double height)
    {
        if (m_heading.isEmpty()) {
            startPageUnlessRoom(height);
            return;
        }
        const Lines heading(std::exchange(m_heading, {}), printFont(17, QFont::Medium), textBlock.width());
        m_y += 10;
        startPageUnlessRoom(heading.height() + 6 + height);
        flow(heading);
        m_y += 6;
    }

    void flow(const Lines& lines)
    {
        for (const QString& text : lines.texts) {
            startPageUnlessRoom(lines.leading);
            put(lines, {text}, QRectF(textBlock.left(), m_y, textBlock.width(), 0), Qt::AlignLeft);
            m_y += lines.leading;
        }
    }

    static PagedDocument::Mark textMark(const Lines& style, const QStringList& texts, QRectF box,
                                        Qt::Alignment alignment)
    {
        box.setHeight(style.leading);
        return [=, font = style.font, colour = style.colour](QPainter& painter) {
            painter.setFont(font);
            painter.setPen(colour);
            const int flags = alignment.toInt() | Qt::AlignVCenter | Qt::TextDontClip | Qt::TextSingleLine;
            for (int line = 0; line < texts.size(); ++line)
                painter.drawText(box.translated(0, line * box.height()), flags, texts[line]);
        };
    }

    void put(const Lines& style, const QStringList& texts, const QRectF& box, Qt::Alignment alignment)
    {
        m_pages.back().push_back(textMark(style, texts, box, alignment));
    }

    void rule(const QColor& colour, double thickness)
    {
        const QRectF line(textBlock.left(), m_y, textBlock.width(), thickness);
        m_pages.back().emplace_back([=](QPainter& painter) { painter.fillRect(line, colour); });
        m_y += thickness + 1;
    }

    void addFooter(std::size_t page, const QString& title)
    {
        const Lines number = small(QObject::tr("Page %1 of %2").arg(page + 1).arg(m_pages.size()));
        const QRectF box(textBlock.left(), textBlock.bottom() + 28, textBlock.width(), 0);
        const QString shortTitle = QFontMetrics(number.font).elidedText(title.simplified(), Qt::ElideRight, 480);
        m_pages[page].push_back(textMark(number, {shortTitle}, box, Qt::AlignLeft));
        m_pages[page].push_back(textMark(number, number.texts, box, Qt::AlignRight));
    }

    Pages m_pages = Pages(1);
    double m_y = textBlock.top();
    QString m_heading;
    Captions m_captions;
};

} // namespace

PagedDocument::PagedDocument(const Document& document) : m_pages(Paginator().run(document)) {}

void PagedDocument::paint(std::size_t page, QPainter& painter) const
{
    for (const Mark& mark : m_pages[page])
        mark(painter);
}

QImage PagedDocument::image(std::size_t page, double scale) const
{
    QImage image(pageSize * scale, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.scale(scale, scale);
    paint(page, painter);
    return image;
}

} // namespace thymus
