#include "core/explain/tree_text.h"

#include "core/base/text.h"
#include "core/math/softmax.h"

namespace thymus {

std::string treeText(const Schema& schema, const TreeOutline& node, const std::string& indent)
{
    const std::size_t best = argMax(node.shares);
    std::string text = indent + phrase("%1: %2 (%3% of %4 rows)", node.text, schema.classes()[best],
                                       formatFixed(100 * node.shares[best], 1), formatFixed(node.rows, 0));
    text += (node.omitted > 0 ? ' ' + phrase("and %1 nodes below", node.omitted) : "") + '\n';
    for (const TreeOutline& child : node.children)
        text += treeText(schema, child, indent + "|  ");
    return text;
}

} // namespace thymus
