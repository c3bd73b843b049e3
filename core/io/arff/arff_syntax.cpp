#include "core/io/arff/arff_syntax.h"

#include "core/base/text.h"
#include "core/data/finding.h"
#include "core/io/text/byte_scan.h"

#include <algorithm>
#include <charconv>

namespace thymus {
namespace {

using TokenKind = ArffTokens::Kind;

std::string_view cellOf(const ArffTokens::Token& token)
{
    return token.isMissing() ? std::string_view() : token.text;
}

/// After its opening brace.
double takeWeight(ArffTokens& tokens)
{
    const std::optional<double> weight = parseNumber(tokens.next().text);
    if (!weight || *weight < 0 || tokens.next().kind != TokenKind::Close)
        tokens.refuse(phrase("a row's weight must be a number of zero or more in braces, such as {2}."));
    return *weight;
}

/// The usual line: just the right number of plain cells between commas. Returns the place where that stopped.
std::size_t takePlainRow(std::string_view text, std::size_t start, ByteMarks::Cursor cursor,
                         std::span<std::string_view> cells, bool& whole)
{
    for (std::size_t count = 0;;) {
        const std::size_t at = cursor.next();
        const char byte = at < text.size() ? text[at] : '\n';
        const std::size_t size = at - start;
        cells[count++] = size == 1 && text[start] == '?' ? std::string_view() : std::string_view(&text[start], size);
        if (byte != ',' || size == 0 || count == cells.size()) {
            whole = isLineEnd(byte) && size > 0 && count == cells.size();
            return at;
        }
        start = at + 1;
        if (start == text.size()) {
            whole = false;
            return start;
        }
    }
}

} // namespace

ArffSyntax::ArffSyntax(const std::vector<Attribute>& attributes)
{
    std::vector<std::size_t> ends;
    for (const Attribute& attribute : attributes) {
        m_omittedText += attribute.isNumeric() ? "0" : attribute.labels.empty() ? "" : attribute.labels[0];
        ends.push_back(m_omittedText.size());
    }
    m_omittedText.append(textPadding, '\0');
    for (std::size_t index = 0, begin = 0; index < ends.size(); begin = ends[index++]) {
        const bool hasValue = attributes[index].isNumeric() || !attributes[index].labels.empty();
        m_omitted.push_back(hasValue ? std::string_view(m_omittedText).substr(begin, ends[index] - begin)
                                     : std::string_view());
    }
}

void ArffSyntax::takeSparse(ArffTokens& tokens, std::span<std::string_view> cells) const
{
    std::ranges::copy(m_omitted, cells.begin());
    for (ArffTokens::Token place = tokens.next(); place.kind != TokenKind::Close; place = tokens.next()) {
        if (place.kind == TokenKind::End)
            tokens.refuse(phrase("the sparse row has no closing brace."));
        std::size_t index = 0;
        const char* end = place.text.data() + place.text.size();
        const auto parsed = std::from_chars(place.text.data(), end, index);
        if (parsed.ec != std::errc() || parsed.ptr != end || index >= cells.size()) {
            tokens.refuse(
                phrase("%1 is not an attribute's number from 0 to %2.", quotedBriefly(place.text), cells.size() - 1));
        }
        const ArffTokens::Token value = tokens.next();
        if (!value.isValue())
            tokens.refuse(phrase("attribute number %1 has no value.", index));
        if (cells[index].data() != m_omitted[index].data())
            tokens.refuse(phrase("attribute number %1 is given twice.", index));
        cells[index] = cellOf(value);
    }
}

void ArffSyntax::splitTokens(ArffTokens tokens, RowCollector& rows) const
{
    const std::span<std::string_view> cells = rows.nextRow();
    ArffTokens::Token token = tokens.next();
    if (token.kind == TokenKind::End)
        return;
    if (token.kind == TokenKind::Open) {
        takeSparse(tokens, cells);
        token = tokens.next();
    } else {
        std::size_t count = 0;
        for (; token.isValue(); token = tokens.next(), ++count) {
            if (count < cells.size())
                cells[count] = cellOf(token);
        }
        if (count != cells.size()) {
            tokens.refuse(phrase("the row has %1 values, but %2 attributes are declared. Write ? for a missing value, "
                                 "and quote values that hold a space or a comma.",
                                 count, cells.size()));
        }
    }
    double weight = 1;
    if (token.kind == TokenKind::Open) {
        weight = takeWeight(tokens);
        token = tokens.next();
    }
    if (token.kind != TokenKind::End)
        tokens.refuse(phrase("%1 comes after the end of the row.", quotedBriefly(token.text)));
    rows.commit(tokens.lineNumber(), weight);
}

void ArffSyntax::split(std::string_view text, std::size_t firstLine, RowCollector& rows) const
{
    const ByteMarks marks(text, ",\n\r \t'\"%{");
    std::deque<std::string> unescaped;
    for (std::size_t start = 0, line = firstLine; start < text.size() && !rows.isFull(); ++line) {
        bool whole = false;
        std::size_t end = takePlainRow(text, start, marks.from(start), rows.nextRow(), whole);
        if (whole) {
            rows.commit(line);
        } else {
            while (end < text.size() && !isLineEnd(text[end]))
                ++end;
            splitTokens(ArffTokens(text.substr(start, end - start), line, unescaped), rows);
        }
        start = afterLineEnd(text, end);
    }
    rows.flush();
}

} // namespace thymus
