#pragma once

#include "core/data/schema.h"
#include "core/io/edits/edited_table.h"

namespace thymus {

/// The edits that make a model's columns from those of a raw file. It leaves out edits of rows and single cells.
class EditRecipe {
public:
    /// Null if `table` is, or if the schema's columns are all as they were read.
    static std::shared_ptr<const EditRecipe> of(const EditedTable* table, const Schema& schema);

    /// What to look for in a raw file: the edits' inputs, and the model's columns that no edit changes in place.
    Schema rawSchema(const Schema& schema) const;
    /// Keeps the columns in their places and adds to them. An edit whose inputs are absent is left out, so a file that
    /// has its result already serves too.
    Dataset apply(const Dataset& raw, const Schema& schema, const RunContext& context) const;
    /// The raw columns that a column is made from.
    std::vector<std::string> sourcesOf(const std::string& name) const;
    bool readsFiles() const;
    const std::vector<AppliedEdit>& steps() const { return m_steps; }

    Json toJson() const;
    static std::shared_ptr<const EditRecipe> fromJson(const Json& json);

private:
    std::vector<AppliedEdit> m_steps;
    /// Its predictors are the raw columns that the steps read.
    Schema m_inputs;
    std::string m_classCuts;
};

} // namespace thymus
