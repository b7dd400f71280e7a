/* Text files as PowerShell and Notepad save them, through the command line. */
#include "support/shell.h"

#define FILES                                                                                                                                                  \
    "printf 'mtllib m.mtl\\nusemtl \u00e9\\nv 0 0 0\\nv 10 0 0\\nv 0 1 0\\nf 1 2 3\\n' > a.obj && "                                                            \
    "printf 'newmtl \u00e9\\nKd 1 0 0\\n' > m.mtl && "                                                                                                         \
    "printf 'solid\\nfacet normal 0 0 1\\nouter loop\\nvertex 0 0 0\\nvertex 10 0 0\\nvertex 0 1 0\\nendloop\\nendfacet\\nendsolid\\n' > b.stl && "            \
    "printf 'ply\\nformat ascii 1.0\\nelement vertex 2\\nproperty float x\\nproperty float y\\nproperty float z\\nend_header\\n0 0 0\\n10 1 1\\n' > c.ply && " \
    "echo '{\"meshes\": {\"\u00e9\": {\"file\": \"a.obj\"}}, \"nodes\": [{\"mesh\": \"\u00e9\"}]}' > d.json && "

static void utf16_looks_as_utf8_does(void **state) {
    (void)state;
    run(0, FILES
        "draw() { for f in a.obj b.stl c.ply d.json; do tessera render $f --size 32x32 --format raw -o - || exit; done; } && "
        "draw > clean && for code in UTF-16LE UTF-16BE; do for mark in '' '\\357\\273\\277'; do "
        "mkdir -p wide && for f in *.*; do { printf \"$mark\"; cat $f; } | iconv -f UTF-8 -t $code > wide/$f; done; "
        "(cd wide && draw) | cmp - clean || exit; done; done");
}

static void mistakes_in_utf16_are_placed(void **state) {
    (void)state;
    assert_contains(
        run(2, "printf 'v 0 0 0\\r\\nv 1 x\\r\\n' | iconv -t UTF-16 > e.obj && tessera info e.obj").err,
        "e.obj:2: expected a number");
    assert_contains(run(2, "printf '\\377\\376v\\0 ' > e.obj && tessera info e.obj").err,
                    "e.obj: the text starts as UTF-16LE, but from byte 4 on it is not");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(utf16_looks_as_utf8_does),
        shell_test(mistakes_in_utf16_are_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
