#include "core/base/error.h"

#include "core/base/text.h"

namespace thymus {

std::string describeCurrentException()
{
    try {
        throw;
    } catch (const Error& error) {
        return error.what();
    } catch (const std::bad_alloc&) {
        return phrase("There is not enough memory for this job. Close other programs, or use fewer rows or columns.");
    } catch (const std::exception& error) {
        return phrase("The job failed unexpectedly: %1", error.what());
    } catch (...) {
        return phrase("The job failed unexpectedly.");
    }
}

} // namespace thymus
