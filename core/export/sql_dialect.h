#pragma once

#include "core/export/exported_column.h"

namespace thymus {

/// What differs between databases. In a pattern, {0}, {1} and so on stand for SQL; see `filledIn`.
class SqlDialect {
public:
    struct Step {
        std::string name;
        std::string sql;
        bool whole = false;
        std::string comment = {};
        /// The last layer that uses it, or one more if the result does.
        std::size_t lastUse = 0;
    };
    /// The steps of a layer use only those of earlier layers.
    using Layers = std::vector<std::vector<Step>>;

    /// "sqlite", "postgresql" or "mysql".
    static const SqlDialect& named(const std::string& key);
    virtual ~SqlDialect() = default;

    virtual std::string identifier(const std::string& name) const;
    virtual std::string literal(const std::string& text) const = 0;
    virtual std::string number(double value) const = 0;
    /// The pattern for an operation that databases spell differently.
    virtual std::string pattern(Operation operation) const = 0;
    /// How deep an expression may nest.
    virtual std::size_t height() const = 0;
    /// The longest list whose look-up writes the place only once.
    virtual std::size_t shortList() const;

    virtual std::string lookup(const std::vector<double>& numbers, const std::string& place) const = 0;
    /// How many cuts lie below a value that is not NULL.
    virtual std::string cutsBelow(const std::vector<double>& cuts, const std::string& value) const = 0;
    /// The sum of a pattern in a kernel's place {0}, centre {1} and weight {2}. `numbers` has the last two for each.
    virtual std::string sumOverKernels(const std::vector<double>& numbers, const std::string& term) const = 0;

    /// A cell of any type as text without padding. NULL becomes empty.
    virtual std::string textOf(const std::string& cell) const = 0;
    /// Makes a text equal only to the same characters.
    virtual std::string exactly(const std::string& text) const { return text; }
    /// Takes a text in lower case and leaves out a full stop at its end.
    virtual std::string withoutStop(const std::string& text) const = 0;
    virtual std::string hasDigit(const std::string& text) const = 0;
    /// The condition that the cell's type is one for numbers, and then its number.
    virtual std::pair<std::string, std::string> typedNumber(const std::string& cell) const = 0;
    /// NULL unless the text is a number as the column writes them.
    virtual std::string numberOfText(const std::string& text, const ExportedColumn& column) const = 0;
    /// Seconds since 1970, or NULL.
    virtual std::string dateOfText(const std::string& text, const ExportedColumn& column) const = 0;

    /// How a step is named outside its own layer.
    virtual std::string reference(const std::string& step, std::size_t layer) const;
    /// How the outermost SELECT names the result at this place, if not by its `reference`.
    virtual std::optional<std::string> result(std::size_t /*place*/) const { return std::nullopt; }
    /// What follows the table in the FROM clause. Throws `Error` if the database cannot run so many steps.
    virtual std::string joins(const Layers& layers, const std::vector<std::string>& results) const = 0;
    /// For the top of the file.
    virtual std::string requirements() const = 0;
};

} // namespace thymus
