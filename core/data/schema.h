#pragma once

#include "core/base/json.h"
#include "core/data/column.h"

namespace thymus {

/// What a model was trained on. Rows given to it must have these predictors, in this order, with these labels.
struct Schema {
    std::vector<std::shared_ptr<const Attribute>> predictors;
    std::shared_ptr<const Attribute> target;

    const std::vector<std::string>& classes() const { return target->labels; }
    std::size_t classCount() const { return target->labels.size(); }
    std::vector<std::string> predictorNames() const;

    Json toJson() const;
    static Schema fromJson(const Json& json);
};

} // namespace thymus
