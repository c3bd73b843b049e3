#pragma once

#include <string>

namespace thymus {

struct ModelDescription;

/// A module that needs only the standard library, with `predict(row)` and `predict_proba(row)`.
std::string pythonModule(const ModelDescription& model);

} // namespace thymus
