#pragma once

#include "core/data/column.h"
#include "core/io/arff/arff_tokens.h"
#include "core/io/text/text_rows.h"

namespace thymus {

/// Dense and sparse rows, with their weights. An unquoted ? becomes a cell with no address.
class ArffSyntax : public RowSyntax {
public:
    explicit ArffSyntax(const std::vector<Attribute>& attributes);

    std::size_t columnCount() const override { return m_omitted.size(); }
    void split(std::string_view text, std::size_t firstLine, RowCollector& rows) const override;

private:
    void splitTokens(ArffTokens tokens, RowCollector& rows) const;
    void takeSparse(ArffTokens& tokens, std::span<std::string_view> cells) const;

    /// What a sparse row means by leaving a cell out: zero, or the first label.
    std::vector<std::string_view> m_omitted;
    std::string m_omittedText;
};

} // namespace thymus
