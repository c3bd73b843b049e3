#include "tests/support/testing.h"
#include "tests/support/window_driver.h"

int main(int argc, char** argv)
{
    return thymus::test::runWithApplication(argc, argv, [&] { return thymus::test::runTests(argc, argv); });
}
