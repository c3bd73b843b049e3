#include "core/io/output/zip_writer.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/figure_export.h"
#include "widgets/report/document.h"
#include "widgets/report/table_layout.h"

#include <QBuffer>
#include <QRegularExpression>

// WordprocessingML, as ECMA-376 lays it down.
namespace thymus {
namespace {

/// Of an A4 page between side margins of 2.5 cm, in twentieths of a point.
constexpr int wordTextWidth = 9070;
/// English Metric Units.
constexpr int unitsPerPixel = 9525;

QString wordText(QString text)
{
    // XML has no way to write these.
    static const QRegularExpression unwritable(R"([\x{0}-\x{8}\x{B}-\x{1F}\x{FFFE}\x{FFFF}])");
    return text.remove(unwritable).toHtmlEscaped();
}

QString wordRun(const QString& text)
{
    return "<w:r><w:t xml:space='preserve'>" + wordText(text).replace('\n', "</w:t><w:br/><w:t xml:space='preserve'>") +
           "</w:t></w:r>";
}

QString wordParagraph(const QString& style, const QString& runs, const QString& properties = {})
{
    return QString("<w:p><w:pPr><w:pStyle w:val='%1'/>%2</w:pPr>%3</w:p>").arg(style, properties, runs);
}

QString wordBorder(const QString& side)
{
    return QString("<w:%1 w:val='single' w:sz='6' w:space='0' w:color='1B2230'/>").arg(side);
}

class WordWriter {
public:
    QString operator()(const Document::Heading& heading) const
    {
        return wordParagraph("Heading1", wordRun(heading.text));
    }

    QString operator()(const Document::Paragraph& paragraph) const
    {
        using Style = Document::Paragraph::Style;
        return wordParagraph(paragraph.style == Style::Code   ? "Code"
                             : paragraph.style == Style::Lead ? "Lead"
                                                              : "Normal",
                             wordRun(paragraph.text));
    }

    QString operator()(const Table& table)
    {
        // Arial is a little wider than the font that measures the cells.
        constexpr double twipsPerPixel = 15 * 1.06;
        QString xml = caption("Table", QObject::tr("Table"), ++m_tables, qt(table.title), "<w:keepNext/>");
        const std::vector<TablePart> parts =
            layOutTable(table, themeFont(12, QFont::Medium), wordTextWidth / twipsPerPixel, 11);
        for (const TablePart& part : parts) {
            xml += QString("<w:tbl><w:tblPr><w:tblW w:w='%1' w:type='dxa'/><w:tblBorders>%2%3</w:tblBorders>"
                           "<w:tblLayout w:type='fixed'/><w:tblCellMar><w:left w:w='70' w:type='dxa'/>"
                           "<w:right w:w='70' w:type='dxa'/></w:tblCellMar></w:tblPr><w:tblGrid>")
                       .arg(QString::number(wordTextWidth), wordBorder("top"), wordBorder("bottom"));
            std::vector<int> widths;
            widths.reserve(part.widths.size());
            for (const double width : part.widths)
                xml += QString("<w:gridCol w:w='%1'/>").arg(widths.emplace_back(qRound(width * twipsPerPixel)));
            xml += "</w:tblGrid>";
            xml += row(table, part, widths, table.header);
            for (const std::vector<std::string>& cells : table.rows)
                xml += row(table, part, widths, cells);
            xml += "</w:tbl>";
            xml += &part == &parts.back()
                       ? wordParagraph("TableNote", wordRun(qt(table.note)))
                       : wordParagraph("TableNote", wordRun(QObject::tr("Further columns:")), "<w:keepNext/>");
        }
        return xml;
    }

    QString operator()(const Figure& figure)
    {
        const Drawing drawing = drawingOf(figure, false);
        QBuffer image;
        drawingAsImage(drawing).save(&image, "PNG");
        m_images.push_back(image.data().toStdString());
        // 15 twentieths of a point make a pixel.
        const QSize room = drawing.size.boundedTo({wordTextWidth / 15, 840});
        const QSize size = drawing.size.scaled(room, Qt::KeepAspectRatio) * unitsPerPixel;
        const QString picture =
            QString(
                "<w:r><w:drawing><wp:inline><wp:extent %2/><wp:docPr id='%1' name='Figure %1' descr=\"%3\"/><a:graphic>"
                "<a:graphicData uri='http://schemas.openxmlformats.org/drawingml/2006/picture'><pic:pic><pic:nvPicPr>"
                "<pic:cNvPr id='%1' name='figure%1.png'/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip "
                "r:embed='figure%1'/>"
                "<a:stretch><a:fillRect/></a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x='0' y='0'/><a:ext "
                "%2/></a:xfrm>"
                "<a:prstGeom "
                "prst='rect'><a:avLst/></a:prstGeom></pic:spPr></pic:pic></a:graphicData></a:graphic></wp:inline>"
                "</w:drawing></w:r>")
                .arg(QString::number(m_images.size()), QString("cx='%1' cy='%2'").arg(size.width()).arg(size.height()),
                     wordText(figure.title));
        return wordParagraph("Normal", picture, "<w:keepNext/><w:jc w:val='center'/>") +
               caption("Figure", QObject::tr("Figure"), static_cast<int>(m_images.size()), Captions::textOf(figure),
                       {});
    }

    const std::vector<std::string>& images() const { return m_images; }

private:
    /// The number is a field, so that Word can renumber it and list it in a table of figures.
    static QString caption(const QString& sequence, const QString& label, int number, const QString& text,
                           const QString& properties)
    {
        const QString field = QString("<w:fldSimple w:instr='SEQ %1 \\* ARABIC'>%2</w:fldSimple>")
                                  .arg(sequence, wordRun(QString::number(number)));
        return wordParagraph("Caption", wordRun(label + ' ') + field + wordRun(". " + text), properties);
    }

    static QString row(const Table& table, const TablePart& part, const std::vector<int>& widths,
                       const std::vector<std::string>& cells)
    {
        constexpr std::size_t mostRowsKeptTogether = 15;
        const bool isHeader = &cells == &table.header;
        const QString keep = table.rows.size() <= mostRowsKeptTogether ? "<w:keepNext/>" : "";
        const QString border = isHeader ? "<w:tcBorders>" + wordBorder("bottom") + "</w:tcBorders>" : QString();
        QString xml = isHeader ? "<w:tr><w:trPr><w:tblHeader/></w:trPr>" : "<w:tr><w:trPr><w:cantSplit/></w:trPr>";
        for (std::size_t place = 0; place < part.columns.size(); ++place) {
            const std::size_t column = part.columns[place];
            xml += QString("<w:tc><w:tcPr><w:tcW w:w='%1' w:type='dxa'/>%2</w:tcPr>%3</w:tc>")
                       .arg(QString::number(widths[place]), border,
                            wordParagraph(isHeader ? "TableHeading" : "TableText", wordRun(qt(cells[column])),
                                          column < table.textColumns ? keep : keep + "<w:jc w:val='right'/>"));
        }
        return xml + "</w:tr>";
    }

    int m_tables = 0;
    std::vector<std::string> m_images;
};

std::string wordPart(const QString& root, const QString& namespaces, const QString& content)
{
    return QString("<?xml version='1.0' encoding='UTF-8' standalone='yes'?>\n<%1 %2>%3</%1>")
        .arg(root, namespaces, content)
        .toStdString();
}

QString wordStyles()
{
    const auto style = [](const QString& id, const QString& name, const QString& paragraph, const QString& letters) {
        return QString("<w:style w:type='paragraph' w:styleId='%1'><w:name w:val='%2'/><w:basedOn "
                       "w:val='Normal'/><w:qFormat/>"
                       "<w:pPr>%3</w:pPr><w:rPr>%4</w:rPr></w:style>")
            .arg(id, name, paragraph, letters);
    };
    const QString tight = "<w:spacing w:before='30' w:after='30' w:line='240' w:lineRule='auto'/>";
    const QString small = "<w:sz w:val='18'/>";
    return "<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii='Arial' w:hAnsi='Arial'/><w:sz "
           "w:val='21'/></w:rPr></w:rPrDefault>"
           "<w:pPrDefault><w:pPr><w:spacing w:after='120' w:line='276' "
           "w:lineRule='auto'/></w:pPr></w:pPrDefault></w:docDefaults>"
           "<w:style w:type='paragraph' w:default='1' w:styleId='Normal'><w:name "
           "w:val='Normal'/><w:qFormat/></w:style>" +
           style("Title", "Title", {}, "<w:b/><w:sz w:val='40'/>") +
           style("Subtitle", "Subtitle", {}, "<w:color w:val='5F6B7E'/>") +
           style("Heading1", "heading 1", "<w:keepNext/><w:spacing w:before='360'/><w:outlineLvl w:val='0'/>",
                 "<w:b/><w:sz w:val='28'/>") +
           style("Lead", "Lead", {}, "<w:b/>") +
           style("Code", "Code", {}, "<w:rFonts w:ascii='Courier New' w:hAnsi='Courier New'/>" + small) +
           style("Caption", "caption", "<w:spacing w:before='160'/>", small) +
           style("TableText", "Table Text", tight, small) +
           style("TableHeading", "Table Heading", "<w:keepNext/>" + tight, "<w:b/>" + small) +
           style("TableNote", "Table Note", "<w:spacing w:before='60'/>", "<w:color w:val='5F6B7E'/>" + small);
}

} // namespace

QByteArray documentAsWord(const Document& document)
{
    WordWriter writer;
    QString body =
        wordParagraph("Title", wordRun(document.title)) + wordParagraph("Subtitle", wordRun(document.subtitle));
    for (const Document::Block& block : document.blocks)
        body += std::visit(writer, block);
    body += "<w:sectPr><w:footerReference w:type='default' r:id='footer'/><w:pgSz w:w='11906' w:h='16838'/>"
            "<w:pgMar w:top='1020' w:right='1418' w:bottom='1134' w:left='1418' "
            "w:header='510' w:footer='510' w:gutter='0'/></w:sectPr>";

    const QString schemas = "http://schemas.openxmlformats.org/";
    const auto link = [&](const QString& id, const QString& type, const QString& target) {
        return QString("<Relationship Id='%1' Type='%2officeDocument/2006/relationships/%3' Target='%4'/>")
            .arg(id, schemas, type, target);
    };
    const auto links = [&](const QString& content) {
        return wordPart("Relationships", "xmlns='" + schemas + "package/2006/relationships'", content);
    };
    const QString namespaces =
        QString("xmlns:w='%1wordprocessingml/2006/main' xmlns:r='%1officeDocument/2006/relationships' "
                "xmlns:wp='%1drawingml/2006/wordprocessingDrawing' xmlns:a='%1drawingml/2006/main' "
                "xmlns:pic='%1drawingml/2006/picture'")
            .arg(schemas);
    const QString types = QString("<Default Extension='rels' ContentType='%1package.relationships+xml'/>"
                                  "<Default Extension='png' ContentType='image/png'/>"
                                  "<Override PartName='/word/document.xml' ContentType='%1%2document.main+xml'/>"
                                  "<Override PartName='/word/styles.xml' ContentType='%1%2styles+xml'/>"
                                  "<Override PartName='/word/footer.xml' ContentType='%1%2footer+xml'/>")
                              .arg("application/vnd.openxmlformats-", "officedocument.wordprocessingml.");
    std::vector<std::pair<std::string, std::string>> files{
        {"[Content_Types].xml", wordPart("Types", "xmlns='" + schemas + "package/2006/content-types'", types)},
        {"_rels/.rels", links(link("document", "officeDocument", "word/document.xml"))},
        {"word/document.xml", wordPart("w:document", namespaces, "<w:body>" + body + "</w:body>")},
        {"word/styles.xml", wordPart("w:styles", namespaces, wordStyles())},
        {"word/footer.xml",
         wordPart("w:ftr", namespaces,
                  wordParagraph("TableNote", "<w:fldSimple w:instr='PAGE'>" + wordRun("1") + "</w:fldSimple>",
                                "<w:jc w:val='center'/>"))}};
    QString parts = link("styles", "styles", "styles.xml") + link("footer", "footer", "footer.xml");
    for (std::size_t index = 0; index < writer.images().size(); ++index) {
        const QString id = QString("figure%1").arg(index + 1);
        parts += link(id, "image", "media/" + id + ".png");
        files.emplace_back("word/media/" + id.toStdString() + ".png", writer.images()[index]);
    }
    files.emplace_back("word/_rels/document.xml.rels", links(parts));
    return QByteArray::fromStdString(zipped(files));
}

} // namespace thymus
