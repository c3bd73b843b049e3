# Writes OUTPUT, which defines a hash of every source under FOLDER. See core/study/source_hash.h.
file(GLOB_RECURSE sources ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(source IN LISTS sources)
    file(SHA256 ${source} hash)
    string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash ${hashes})
file(WRITE ${OUTPUT} "#include \"core/study/source_hash.h\"\n\nconst char* const thymus::coreSourceHash = \"${hash}\";\n")
