# How each source package is built, in its own folder. The order is that of their dependencies.
packages=(qt6-base qt6-svg qcustomplot onetbb highway icu libdeflate pugixml sqlite3 uchardet readstat libxlsxwriter
    libzip snowball rapidcheck musl)
# Not every mirror has Debian 12's source of this module. That of Debian 13 builds against the older Qt.
declare -A release_of=([qt6-svg]=trixie)

recipe_qt6-base() {
    # DirectWrite needs no Direct2D, although Qt compiles it only with that.
    sed -i 's/QT_FEATURE_direct2d AND QT_FEATURE_directwrite/QT_FEATURE_directwrite/' src/gui/CMakeLists.txt
    grep -rlF ' && QT_CONFIG(direct2d)' src/gui/text | xargs -r sed -i 's/ && QT_CONFIG(direct2d)//'
    # Debian's source lacks the header that tablets need.
    local unused=(tabletevent network sql dbus xml concurrent vulkan direct2d graphicsview mdiarea wizard lcdnumber dial
        columnview printdialog printpreviewwidget textodfwriter style_windowsvista tuiotouch)
    unused=("${unused[@]/#/-DFEATURE_}")
    with_cmake -DINPUT_opengl=no "${unused[@]/%/=OFF}" -DFEATURE_system_zlib=OFF -DFEATURE_icu=OFF \
        -DFEATURE_optimize_size=ON -DQT_BUILD_EXAMPLES=OFF -DQT_BUILD_TESTS=OFF
}

recipe_qt6-svg() {
    sed -i "/QT_REPO_MODULE_VERSION /s/\".*\"/\"$(qtpaths6 --query QT_VERSION)\"/" .cmake.conf
    sed -i '/qt_internal_project_setup\|svgwidgets/d' CMakeLists.txt src/CMakeLists.txt
    sed -i 's/^qt_internal_add_module(Svg$/& GENERATE_CPP_EXPORTS/' src/svg/CMakeLists.txt
    echo '%modules = ("QtSvg" => "$basedir/src/svg");' >sync.profile
    # As in a checkout, Qt then generates the headers that a release of 6.4 would have brought.
    mkdir -p .git
    with_cmake -DQT_BUILD_EXAMPLES=OFF -DQT_BUILD_TESTS=OFF
}

recipe_qcustomplot() {
    sed -i 's/ SHARED / STATIC /; /QCUSTOMPLOT_COMPILE_LIBRARY/d' CMakeLists.txt
    with_cmake -DUSE_QT_VERSION=6 -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG'
}

recipe_onetbb() {
    with_cmake -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_PROXY_BUILD=OFF -DTBB_ENABLE_IPO=OFF \
        -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
}

recipe_highway() {
    with_cmake -DHWY_ENABLE_TESTS=OFF -DHWY_ENABLE_EXAMPLES=OFF
}

# ICU's own cross-build needs a native build first, although its data come ready-made.
recipe_icu() {
    cd source
    local data=(data/in/icudt*l.dat) name
    name=$(basename "$data" l.dat)
    # Thymus names its locales, so it needs the data of no other language.
    mkdir -p kept
    PATH=$PATH:/usr/sbin
    icupkg -l "$data" | grep -E '^(coll|lang|rbnf|region|translit|unit)/|(^|/)[a-z]{2,3}(_\w*)?\.res$' |
        grep -vE '^(curr/|zone/)?(en|en_US|en_US_POSIX|res_index)\.res$|^brkitr/' >unused.txt
    icupkg --ignore-deps -r unused.txt "$data" "kept/${name}l.dat"
    printf '.section .rdata,"dr"\n.balign 16\n.globl %s\n%s: .incbin "%s"\n' "${name}_dat" "${name}_dat" "kept/${name}l.dat" >data.s
    local flags=(-O1 -Icommon -DU_STATIC_IMPLEMENTATION -DUCONFIG_NO_{COLLATION,TRANSLITERATION,REGULAR_EXPRESSIONS}=1)
    archive icuuc "${flags[@]}" -O2 -DU_COMMON_IMPLEMENTATION -- common/*.cpp data.s
    archive icui18n "${flags[@]}" -Ii18n -DU_I18N_IMPLEMENTATION -- i18n/*.cpp
    cp -r common/unicode i18n/unicode "$WINDOWS_PREFIX/include"
    sed -i '1i #define U_STATIC_IMPLEMENTATION' "$WINDOWS_PREFIX/include/unicode/uconfig.h"
}

recipe_libdeflate() {
    archive deflate -I. -- lib/*.c lib/x86/*.c
    publish libdeflate -ldeflate libdeflate.h
}

recipe_pugixml() {
    with_cmake
}

recipe_sqlite3() {
    ./configure --disable-tcl
    make sqlite3.c
    archive sqlite3 -DSQLITE_ENABLE_{MATH_FUNCTIONS,COLUMN_METADATA,FTS4,FTS5,RTREE} -DSQLITE_LIKE_DOESNT_MATCH_BLOBS \
        -DSQLITE_OMIT_LOAD_EXTENSION -O1 -- sqlite3.c
    publish sqlite3 -lsqlite3 sqlite3.h
}

recipe_uchardet() {
    with_cmake -DBUILD_BINARY=OFF -DCHECK_SSE2=OFF
}

recipe_readstat() {
    archive readstat -DHAVE_ZLIB=1 -I"$here/iconv" -I"$WINDOWS_PREFIX/include" -- src/*.c src/{sas,spss,stata}/*.c
    cp src/readstat.h "$WINDOWS_PREFIX/include"
}

recipe_libxlsxwriter() {
    archive xlsxwriter -Iinclude -DNOCRYPT -DNOUNCRYPT -DUSE_FILE32API -- src/*.c \
        third_party/{minizip/{ioapi,iowin32,zip},tmpfileplus/tmpfileplus,md5/md5}.c
    cp -r include/* "$WINDOWS_PREFIX/include"
}

recipe_libzip() {
    with_cmake -DBUILD_{TOOLS,REGRESS,EXAMPLES,DOC}=OFF -DENABLE_{WINDOWS_CRYPTO,BZIP2,LZMA}=OFF
}

recipe_snowball() {
    make libstemmer/libstemmer.c libstemmer/libstemmer.o
    archive stemmer -Iinclude -- libstemmer/libstemmer.c runtime/*.c src_c/*.c
    cp include/libstemmer.h "$WINDOWS_PREFIX/include"
}

recipe_rapidcheck() {
    with_cmake -DCMAKE_CXX_FLAGS_RELEASE= -DRC_ENABLE_TESTS=OFF
}

# MinGW computes these in the x87 unit, slowly and with other last bits than Linux. musl has the algorithms of glibc.
# As there, a second copy uses fused multiply and add; app/win32/mathematics.cpp chooses.
recipe_musl() {
    mkdir -p headers
    echo '#define hidden' >headers/features.h
    printf '#include <features.h>\n#define __BYTE_ORDER 1\n#define __LITTLE_ENDIAN 1\n' >headers/endian.h
    local name fused=() plain=()
    local flags=(-Iheaders -iquote src/internal -iquote arch/generic -fno-builtin)
    for name in exp log log2 pow expf logf powf; do
        fused+=("-D$name=fused_$name")
        plain+=("-D$name=plain_$name")
    done
    archive muslfused "${flags[@]}" "${fused[@]}" -mfma -- src/math/{{exp,log,pow}{,f},log2}.c
    archive musl "${flags[@]}" "${plain[@]}" -- src/math/{{exp,log,pow}{,f},log2,log1p,exp2}.c \
        src/math/{exp,exp2f,log,logf,log2,pow,powf}_data.c src/math/__math_{divzero,invalid,oflow,uflow,xflow}{,f}.c
}
