#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/network/files/bif.h"
#include "core/network/files/interchange.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace thymus {
namespace {

class BifTokens {
public:
    explicit BifTokens(std::string_view text) : m_text(text) {}

    std::size_t position() const { return m_at; }
    void seek(std::size_t position) { m_at = position; }
    std::size_t line() const { return std::ranges::count(m_text.substr(0, m_at), '\n') + 1; }

    bool atEnd()
    {
        skipBlanks();
        return m_at == m_text.size();
    }

    bool take(char mark)
    {
        const bool found = !atEnd() && m_text[m_at] == mark;
        m_at += found ? 1 : 0;
        return found;
    }

    void expect(char mark)
    {
        if (!take(mark))
            refuse({'"', mark, '"'});
    }

    /// Square brackets stand around the number of states, but bnlearn also writes them in a state such as [18_40].
    static constexpr std::string_view marksAroundNames = "{}(),;|";
    static constexpr std::string_view allMarks = "{}()[],;|";

    bool atWord(std::string_view marks = allMarks) { return !atEnd() && !atOneOf(marks); }

    /// Bare or in quotation marks.
    std::string_view word(std::string_view marks = allMarks)
    {
        if (!atWord(marks))
            refuse(phrase("a name or a number"));
        if (take('"'))
            return quoted();
        const std::size_t start = m_at;
        while (m_at < m_text.size() && !atOneOf(marks) && !isBlank(m_text[m_at]) && !atComment())
            ++m_at;
        return m_text.substr(start, m_at - start);
    }

    /// The text up to a mark that is not in quotation marks or in a comment.
    std::string_view textUpTo(char mark)
    {
        const std::size_t start = m_at;
        while (!take(mark)) {
            if (atEnd())
                refuse({'"', mark, '"'});
            if (m_text[m_at++] == '"')
                quoted();
        }
        return m_text.substr(start, m_at - 1 - start);
    }

    [[noreturn]] void refuse(const std::string& expected)
    {
        if (atEnd())
            throw Error(phrase("Expected %1, but the file ends.", expected));
        const std::string_view rest = m_text.substr(m_at, 30);
        throw Error(phrase("Expected %1, but found \"%2\".", expected, rest.substr(0, rest.find_first_of("\r\n"))));
    }

private:
    static bool isBlank(char c) { return static_cast<unsigned char>(c) <= ' '; }
    bool atOneOf(std::string_view marks) const { return marks.find(m_text[m_at]) != std::string_view::npos; }
    bool atComment() const { return m_text.substr(m_at).starts_with("//") || m_text.substr(m_at).starts_with("/*"); }

    std::string_view quoted()
    {
        const std::size_t end = m_text.find('"', m_at);
        if (end == std::string_view::npos)
            throw Error(phrase("A quotation mark is never closed."));
        const std::size_t start = std::exchange(m_at, end + 1);
        return m_text.substr(start, end - start);
    }

    void skipBlanks()
    {
        while (m_at < m_text.size() && (isBlank(m_text[m_at]) || atComment())) {
            if (isBlank(m_text[m_at])) {
                ++m_at;
                continue;
            }
            const std::string_view end = m_text[m_at + 1] == '/' ? "\n" : "*/";
            m_at = std::min(m_text.find(end, m_at + 2), m_text.size() - end.size()) + end.size();
        }
    }

    std::string_view m_text;
    std::size_t m_at = 0;
};

class BifParser {
public:
    explicit BifParser(std::string_view text) : m_tokens(text) {}

    Network parse()
    {
        try {
            // Tables may come before the variables that they name, so they are read second.
            for (const std::size_t position : readDeclarations()) {
                m_tokens.seek(position);
                readProbability();
            }
        } catch (const Error& error) {
            throw Error(phrase("Line %1: %2", m_tokens.line(), error.what()));
        }
        return m_draft.finish();
    }

private:
    /// One of `keywords`, whatever its case.
    std::string keyword(const std::vector<std::string>& keywords)
    {
        const std::size_t start = m_tokens.position();
        std::string word = m_tokens.atWord() ? looseName(m_tokens.word()) : "";
        if (std::ranges::count(keywords, word) == 0) {
            m_tokens.seek(start);
            m_tokens.refuse(phrase("one of %1", joined(keywords)));
        }
        return word;
    }

    /// Returns where the tables start.
    std::vector<std::size_t> readDeclarations()
    {
        std::vector<std::size_t> tables;
        while (!m_tokens.atEnd()) {
            if (m_tokens.take(';'))
                continue;
            const std::string kind = keyword({"network", "variable", "probability"});
            if (kind == "variable") {
                readVariable();
                continue;
            }
            if (kind == "network")
                m_draft.setName(joined(names('{', 1), " "));
            else if (tables.size() <= maxNetworkNodes)
                tables.push_back(m_tokens.position());
            m_tokens.textUpTo('}');
        }
        return tables;
    }

    /// Names up to `end`. Commas are optional; where they part `expected` names, a name may have blanks in it.
    std::vector<std::string> names(char end, std::size_t expected)
    {
        std::vector<std::string> words;
        std::vector<std::string> groups;
        for (bool fresh = true; !m_tokens.take(end);) {
            if (m_tokens.take(',') || m_tokens.take('|')) {
                fresh = true;
                continue;
            }
            if (words.size() > 10 * maxNodeStates)
                throw Error(phrase("The list is too long: a node has at most %1 states.", maxNodeStates));
            words.emplace_back(m_tokens.word(BifTokens::marksAroundNames));
            if (std::exchange(fresh, false))
                groups.push_back(words.back());
            else
                groups.back() += ' ' + words.back();
        }
        return groups.size() == expected ? groups : words;
    }

    std::vector<double> numbers()
    {
        std::vector<double> list;
        while (!m_tokens.take(';')) {
            if (list.size() > maxTableCells)
                throw Error(phrase("A table may have %1 numbers at most.", maxTableCells));
            if (!m_tokens.take(','))
                list.push_back(probabilityIn(m_tokens.word()));
        }
        return list;
    }

    void readVariable()
    {
        NetworkNode node{joined(names('{', 1), " "), {}};
        std::vector<std::string> properties;
        while (!m_tokens.take('}')) {
            if (keyword({"type", "property"}) == "property") {
                properties.emplace_back(m_tokens.textUpTo(';'));
                continue;
            }
            keyword({"discrete"});
            m_tokens.expect('[');
            const std::string declared(m_tokens.word());
            m_tokens.expect(']');
            m_tokens.expect('{');
            node.states = names('}', static_cast<std::size_t>(std::clamp(parseNumber(declared).value_or(0), 0.0, 1e9)));
            m_tokens.take(';');
            if (declared != std::to_string(node.states.size()))
                throw Error(phrase("%1 is declared with %2 states, but %3 are listed.", node.name, declared,
                                   node.states.size()));
        }
        m_draft.addNode(std::move(node), std::move(properties));
    }

    void readProbability()
    {
        m_tokens.expect('(');
        const std::vector<std::string> family = names(')', 0);
        if (family.empty())
            throw Error(phrase("The table names no variable."));
        const std::size_t index = m_draft.addFamily(family.front(), {family.begin() + 1, family.end()});
        NetworkNode& node = m_draft.node(index);
        std::vector<double> fallback;
        m_tokens.expect('{');
        while (!m_tokens.take('}')) {
            if (m_tokens.take('('))
                readLabelledRow(index);
            else if (const std::string kind = keyword({"table", "default", "property"}); kind == "table")
                readWholeTable(index);
            else if (kind == "default")
                fallback = rowOf(node);
            else
                m_tokens.textUpTo(';');
        }
        for (std::size_t row = 0; row < node.rowCount(); ++row) {
            if (std::isnan(node.row(row)[0]))
                std::ranges::copy(fallback, node.row(row).begin());
        }
    }

    std::vector<double> rowOf(const NetworkNode& node)
    {
        std::vector<double> row = numbers();
        if (row.size() != node.states.size()) {
            throw Error(phrase("A row of the table of %1 has %2 numbers, but needs %3: one for each state.", node.name,
                               row.size(), node.states.size()));
        }
        return row;
    }

    void readLabelledRow(std::size_t index)
    {
        NetworkNode& node = m_draft.node(index);
        const std::vector<std::string> labels = names(')', node.parents.size());
        if (labels.size() != node.parents.size())
            throw Error(phrase("The row names %1 states, but %2 has %3 parents.", labels.size(), node.name,
                               node.parents.size()));
        std::size_t row = 0;
        for (std::size_t place = 0; place < labels.size(); ++place) {
            const NetworkNode& parent = m_draft.node(node.parents[place]);
            row = row * parent.states.size() + parent.stateNamed(labels[place]);
        }
        if (!std::isnan(node.row(row)[0]))
            throw Error(
                phrase("The table of %1 has two rows for %2.", node.name, m_draft.network().rowName(index, row)));
        std::ranges::copy(rowOf(node), node.row(row).begin());
    }

    /// Here the child changes slowest.
    void readWholeTable(std::size_t index)
    {
        NetworkNode& node = m_draft.node(index);
        const std::vector<double> cells = numbers();
        m_draft.network().requireTableSize(index, cells.size());
        for (std::size_t cell = 0; cell < cells.size(); ++cell)
            node.row(cell % node.rowCount())[cell / node.rowCount()] = cells[cell];
    }

    BifTokens m_tokens;
    NetworkDraft m_draft;
};

} // namespace

Network parseBif(std::string_view text)
{
    return BifParser(text).parse();
}

} // namespace thymus
