#include "core/io/output/ordered_output.h"

#include "core/base/parallel.h"

#include <tbb/parallel_pipeline.h>

namespace thymus {

void writeInOrder(std::size_t pieces, const std::function<void(std::size_t, std::string&)>& format,
                  const ByteSink& sink, const RunContext& context)
{
    // Pieces in flight are consecutive, so they can take turns with the same buffers.
    std::vector<std::string> buffers(threadCount() + 2);
    std::size_t next = 0;
    const auto number = [&](tbb::flow_control& control) {
        if (next == pieces)
            control.stop();
        return next++;
    };
    const auto make = [&](std::size_t piece) {
        context.throwIfStopped();
        std::string& text = buffers[piece % buffers.size()];
        text.clear();
        format(piece, text);
        return piece;
    };
    const auto write = [&](std::size_t piece) {
        sink(buffers[piece % buffers.size()]);
        context.reportProgress(static_cast<double>(piece + 1) / static_cast<double>(pieces));
    };
    tbb::parallel_pipeline(buffers.size(),
                           tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, number) &
                               tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, make) &
                               tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, write));
}

} // namespace thymus
