#pragma once

#include "core/io/output/table.h"
#include "core/project/project.h"

namespace thymus {

struct Diagnostics;
struct ScoreChoice;

/// `typed` are the first learners as the user wrote them. If there are any, only they are listed.
Json runAsJson(const Run& run, const DecisionSettings& decisions, const std::vector<std::string>& typed);
std::string runAsText(const Run& run, const DecisionSettings& decisions, const ScoreChoice& choice);

Json intervalsJson(const Diagnostics& found);
Json confusionJson(const Schema& schema, const Confusion& confusion);
std::string tableAsText(const Table& table);

} // namespace thymus
