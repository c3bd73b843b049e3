#include "app/commands/command.h"

int main(int argc, char** argv)
{
    return thymus::runCommandLine(argc, argv);
}
