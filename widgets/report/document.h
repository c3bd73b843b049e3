#pragma once

#include "core/io/output/table.h"
#include "widgets/plots/figure.h"

#include <QImage>

#include <functional>
#include <variant>

class QPainter;

namespace thymus {

struct FigureEdits;
struct Settings;

/// A report as a value. All of its text is plain text.
struct Document {
    struct Heading {
        QString text;
    };
    struct Paragraph {
        enum class Style { Body, Lead, Code };
        QString text;
        Style style = Style::Body;
    };
    using Block = std::variant<Heading, Paragraph, Table, Figure>;

    QString title;
    QString subtitle;
    std::vector<Block> blocks = {};
};

/// Gives each figure the edits that the user has made in the window.
void applyFigureEdits(Document& document, const Settings& settings);
void applyFigureEdits(Document& document, const FigureEdits& edits);

/// A4 with page numbers and vector figures, a Word document, or one self-contained web page, by the extension .pdf,
/// .docx or .html.
void writeReport(const std::filesystem::path& path, const Document& document);
QByteArray documentAsPdf(const Document& document);
QByteArray documentAsWord(const Document& document);
QByteArray documentAsHtml(const Document& document);

/// A document cut into A4 pages, for the PDF and for its preview.
class PagedDocument {
public:
    static constexpr QSize pageSize{794, 1123};

    explicit PagedDocument(const Document& document);

    std::size_t pageCount() const { return m_pages.size(); }
    void paint(std::size_t page, QPainter& painter) const;
    QImage image(std::size_t page, double scale) const;

    using Mark = std::function<void(QPainter&)>;

private:
    std::vector<std::vector<Mark>> m_pages;
};

/// "Table 2. " or "Figure 1. " and the title, counting as it goes.
class Captions {
public:
    QString next(const Table& table);
    QString next(const Figure& figure);
    /// Its title and its hint, without a number.
    static QString textOf(const Figure& figure);

private:
    int m_tables = 0;
    int m_figures = 0;
};

} // namespace thymus
