#pragma once

#include "core/learners/catalogue.h"
#include "core/project/run.h"

namespace thymus {

/// Paragraphs that describe the data and the method, for a thesis.
std::vector<std::string> methodsText(const Run& run);
/// Also those of the threshold's rule and, if `withDiagnostics`, of the diagnostic scores.
std::vector<Citation> citationsOf(const Run& run, const DecisionSettings& decisions, bool withDiagnostics);
std::string bibtexOf(const std::vector<Citation>& citations);
/// A line for each file of the data, as `sha256sum` writes it.
std::string hashListOf(const Run& run);

} // namespace thymus
