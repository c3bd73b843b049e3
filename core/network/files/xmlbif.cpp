#include "core/network/files/xmlbif.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/text/text_bytes.h"
#include "core/network/files/interchange.h"

#include <QRegularExpression>
#include <QStringConverter>
#include <QXmlStreamReader>
#include <QXmlStreamWriter>

namespace thymus {
namespace {

/// Empty if the document does not begin with a declaration that names one.
std::string declaredEncoding(std::string_view bytes)
{
    constexpr std::size_t longestDeclaration = 256;
    QXmlStreamReader start(QString::fromLatin1(QByteArrayView(bytes.substr(0, longestDeclaration))));
    start.readNext();
    return start.documentEncoding().toString().toStdString();
}

QString textIn(std::string_view bytes, const std::string& encoding)
{
    QString text = QString::fromStdString(decoded(TextBytes(std::string(bytes)), encoding, RunContext()).whole());
    if (text.contains(QChar::ReplacementCharacter))
        throw Error(phrase("The XML declares the encoding %1, but is written in another.", encoding));
    return text;
}

class XmlBifParser {
public:
    explicit XmlBifParser(std::string_view bytes)
    {
        // Qt for Windows decodes only Unicode and Latin-1, not even the US-ASCII that JavaBayes declares.
        const std::string encoding = declaredEncoding(bytes);
        if (encoding.empty() || QStringConverter::encodingForName(encoding.c_str()))
            m_xml.addData(QByteArray(bytes.data(), std::ssize(bytes)));
        else
            m_xml.addData(textIn(bytes, encoding));
    }

    Network parse()
    {
        std::optional<qint64> line;
        try {
            readDocument();
            for (const Definition& definition : m_definitions) {
                line = definition.line;
                const std::size_t node = m_draft.addFamily(definition.child, definition.parents);
                m_draft.network().requireTableSize(node, definition.table.size());
                m_draft.node(node).table = definition.table;
            }
        } catch (const Error& error) {
            throw Error(phrase("Line %1: %2", line.value_or(m_xml.lineNumber()), error.what()));
        }
        return m_draft.finish();
    }

private:
    struct Definition {
        qint64 line = 0;
        std::string child = {};
        std::vector<std::string> parents = {};
        std::vector<double> table = {};
    };

    bool at(const char* tag) const { return m_xml.name().compare(QLatin1String(tag), Qt::CaseInsensitive) == 0; }
    std::string text() { return m_xml.readElementText().trimmed().toStdString(); }

    /// The reader keeps every open element, so nesting costs memory.
    int depthAfterNext(int depth)
    {
        constexpr int maxDepth = 64;
        m_xml.readNext();
        depth += m_xml.isStartElement() ? 1 : m_xml.isEndElement() ? -1 : 0;
        if (depth > maxDepth)
            throw Error(phrase("The elements are nested more than %1 deep.", maxDepth));
        return depth;
    }

    void skipElement()
    {
        for (int depth = 1; depth > 0 && !m_xml.atEnd();)
            depth = depthAfterNext(depth);
    }

    void readDocument()
    {
        for (int depth = 0; !m_xml.atEnd() && !(m_xml.isStartElement() && at("NETWORK"));
             depth = depthAfterNext(depth)) {
            if (!m_xml.entityDeclarations().isEmpty())
                throw Error(
                    phrase("The file declares XML entities, which Thymus does not resolve. Write their text out."));
        }
        while (m_xml.readNextStartElement()) {
            if (at("NAME"))
                m_draft.setName(text());
            else if (at("VARIABLE"))
                readVariable();
            else if ((at("DEFINITION") || at("PROBABILITY")) && m_definitions.size() <= maxNetworkNodes)
                readDefinition();
            else
                skipElement();
        }
        requireWellFormed();
    }

    void requireWellFormed() const
    {
        if (m_xml.hasError())
            throw Error(phrase("The XML is damaged: %1", m_xml.errorString().toStdString()));
    }

    void readVariable()
    {
        const QString type = m_xml.attributes().value("TYPE").toString().toLower();
        NetworkNode node;
        std::vector<std::string> properties;
        while (m_xml.readNextStartElement()) {
            if (at("NAME"))
                node.name = text();
            else if (at("OUTCOME") || at("VALUE"))
                node.states.push_back(text());
            else if (at("PROPERTY"))
                properties.push_back(text());
            else
                skipElement();
        }
        requireWellFormed();
        if (type == "decision" || type == "utility")
            throw Error(phrase("%1 is a decision or utility node. Thymus reads chance nodes only.", node.name));
        m_draft.addNode(std::move(node), std::move(properties));
    }

    void readDefinition()
    {
        Definition definition{m_xml.lineNumber()};
        while (m_xml.readNextStartElement()) {
            if (at("FOR"))
                definition.child = text();
            else if (at("GIVEN"))
                definition.parents.push_back(text());
            else if (at("TABLE"))
                definition.table = readTable();
            else
                skipElement();
        }
        m_definitions.push_back(std::move(definition));
    }

    std::vector<double> readTable()
    {
        const std::string words = text();
        constexpr std::string_view blanks = " \t\r\n";
        std::vector<double> table;
        for (std::size_t start = 0; start < words.size();) {
            if (++m_cells > maxTableCells)
                throw Error(phrase("The tables of a network may have %1 numbers at most.", maxTableCells));
            const std::size_t end = words.find_first_of(blanks, start);
            table.push_back(probabilityIn(std::string_view(words).substr(start, end - start)));
            start = words.find_first_not_of(blanks, end);
        }
        return table;
    }

    QXmlStreamReader m_xml;
    NetworkDraft m_draft;
    std::vector<Definition> m_definitions;
    std::size_t m_cells = 0;
};

/// XML cannot hold control characters, and readers trim the text of an element.
std::string xmlName(const std::string& name, bool /*isState*/)
{
    static const QRegularExpression unfit(R"([\x00-\x1f\x{fffe}\x{ffff}]|^\s|\s$)",
                                          QRegularExpression::UseUnicodePropertiesOption);
    return QString::fromStdString(name).replace(unfit, "_").toStdString();
}

} // namespace

Network parseXmlBif(std::string_view bytes)
{
    return XmlBifParser(bytes).parse();
}

std::string xmlBifText(const Network& network)
{
    const PortableNetwork portable(network, xmlName);
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    const auto element = [&](const char* tag, const std::string& text) {
        xml.writeTextElement(tag, QString::fromStdString(text));
    };
    xml.setAutoFormatting(true);
    xml.setAutoFormattingIndent(2);
    xml.writeStartDocument();
    // No DTD: aGrUM cannot read past one, while WEKA only remarks on its absence.
    xml.writeStartElement("BIF");
    xml.writeAttribute("VERSION", "0.3");
    xml.writeStartElement("NETWORK");
    element("NAME", portable.network.name);
    for (std::size_t index = 0; index < network.size(); ++index) {
        xml.writeStartElement("VARIABLE");
        xml.writeAttribute("TYPE", "nature");
        element("NAME", portable.network.nodes[index].name);
        for (const std::string& state : portable.network.nodes[index].states)
            element("OUTCOME", state);
        for (const std::string& property : portable.properties[index])
            element("PROPERTY", property);
        xml.writeEndElement();
    }
    for (const NetworkNode& node : portable.network.nodes) {
        xml.writeStartElement("DEFINITION");
        element("FOR", node.name);
        for (const std::size_t parent : node.parents)
            element("GIVEN", portable.network.nodes[parent].name);
        element("TABLE", joinedNumbers(node.table, " "));
        xml.writeEndElement();
    }
    xml.writeEndDocument();
    return bytes.toStdString();
}

} // namespace thymus
