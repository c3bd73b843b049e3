#pragma once

#include "core/learners/catalogue.h"
#include "core/learners/trees/tree_growth.h"

namespace thymus {

/// A node's probabilities are its class weights plus two rows, spread as its parent's and the root's probabilities are,
/// so a small leaf is never certain. Each test on a row's path explains the change in log probabilities.
ModelPtr makeTreeModel(GrownTree grown, std::shared_ptr<const Schema> schema);

/// Only names a class, and is small: for the members of an ensemble.
ModelPtr makeVotingTree(Tree tree);

void addTreeLoaders(Catalogue& catalogue);

} // namespace thymus
