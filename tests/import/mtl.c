#include "support/models.h"

#include <stdio.h>
#include <tessera/image.h>

#define FACE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"

static const char *write_model(const char *lines) {
    char text[512];
    snprintf(text, sizeof text,
             "newmtl unused\nKd x\nmap_Kd gone.png\nnewmtl m\n%s\nnewmtl after\nKe 1 1 1\n", lines);
    scratch_text("m.mtl", text);
    scratch_text("a.png", "A");
    scratch_text("b 1.png", "B");
    return scratch_text("m.obj", "mtllib m.mtl\nusemtl m\n" FACE);
}

static const tsr_material *material(const char *lines) {
    load(write_model(lines));
    return part_of(0, 0)->material;
}

static int image_of(const tsr_material *m, tsr_map_slot slot) {
    return m->maps[slot].texture ? m->maps[slot].texture->file.data[0] : 0;
}

static void values_are_linear_and_phong(void **state) {
    (void)state;
    const tsr_material *m = material("\tKD 0.1 0.2 0.3 # blue\r\nks 0.5\rKe 0 2 0\nNs 90\nKa 1 1 1\nNi\n");
    assert_int_equal(m->type, TSR_MATERIAL_PHONG);
    assert_floats(m->color, 0.1, 0.2, 0.3);
    assert_floats(m->specular, 0.5, 0.5, 0.5);
    assert_floats(m->emissive, 0, 2, 0);
    assert_near(m->shininess, 90, 0);
    assert_floats(material("")->color, 0.8, 0.8, 0.8);
    assert_floats(material("Ks 1 1 1\nNs 0")->specular, 0, 0, 0);
    assert_floats(material("Ks 1 1 1\nNs 50\nillum 1")->specular, 0, 0, 0);
    m = material("Pr 0.25\nPm 1");
    assert_true(m->type == TSR_MATERIAL_PBR && m->roughness == 0.25f && m->metallic == 1);
    m = material("Pr 0.5\nPc 0.75\nPcr 0.25\nPs 0.5");
    assert_true(m->clearcoat == 0.75f && m->clearcoat_roughness == 0.25f && m->sheen[2] == 0.5f);
    assert_floats(material("Kd 255 51 0")->color, 1, 0.2, 0);
    assert_floats(material("Kd 2 2 2")->color, 2, 2, 2);
}

static void opacity_has_one_sensible_reading(void **state) {
    (void)state;
    static const struct {
        const char *lines;
        float opacity;
    } CASES[] = {
        {"d 0.25", 0.25f},
        {"Tr 0.25", 0.75f},
        {"Tr 1", 1},
        {"Tr 0", 1},
        {"d 1\nTr 1", 1},
        {"d 0.75\nTr 0.5", 0.75f},
        {"Tr 0.5\nd 0.75", 0.75f},
        {"d 0\nTr 0", 1},
        {"illum 4\nTf 0.25 0.25 0.25", 0.25f},
        {"illum 4\nTf 1 1 1", 1},
        {"illum 4\nTf 0 0 0", 1},
        {"illum 4\nTf spectral a.rfl", 1},
        {"illum 2\nTf 0.25 0.25 0.25", 1},
        {"d -halo 0.5", 0.5f},
        {"map_Kd a.png", 1},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++) {
        const tsr_material *m = material(CASES[i].lines);
        assert_near(m->opacity, CASES[i].opacity, 0);
        assert_int_equal(m->alpha_mode, CASES[i].opacity < 1 ? TSR_ALPHA_BLEND : TSR_ALPHA_OPAQUE);
    }
    const tsr_material *m = material("d 0\nmap_Kd a.png\nmap_d a.png");
    assert_true(m->alpha_mode == TSR_ALPHA_BLEND && m->opacity == 1 && !image_of(m, TSR_MAP_OPACITY));
    assert_int_equal(image_of(material("map_Kd a.png\nmap_d b 1.png"), TSR_MAP_OPACITY), 'B');
}

static void maps_fill_their_slots(void **state) {
    (void)state;
    const tsr_material *m = material(
        "Kd 0 0 0\nmap_Kd a.png\nmap_Ks b 1.png\nmap_Ke a.png\nmap_Bump -bm 0.5 b 1.png\nmap_Ka gone.png");
    assert_floats(m->color, 1, 1, 1);
    assert_floats(m->emissive, 1, 1, 1);
    assert_ptr_equal(m->maps[TSR_MAP_COLOR].texture, m->maps[TSR_MAP_EMISSIVE].texture);
    assert_true(image_of(m, TSR_MAP_SPECULAR) == 'B' && m->maps[TSR_MAP_SPECULAR].texture->is_color);
    assert_true(image_of(m, TSR_MAP_NORMAL) == 'B' && !m->maps[TSR_MAP_NORMAL].texture->is_color);
    assert_near(m->normal_scale, 0.5, 0);
    assert_int_equal(image_of(material("norm a.png\nbump b 1.png"), TSR_MAP_NORMAL), 'A');
    assert_int_equal(image_of(material("map_Kd \nmap_Kd ."), TSR_MAP_COLOR), 0);
}

static void a_map_is_named_in_many_ways(void **state) {
    (void)state;
    static const char *const LINES[] = {
        "map_Kd b 1.png  ",
        "MAP_KD\t\"b 1.png\"",
        "map_Kd 'b 1.png' # skin",
        "map_Kd .\\B 1.PNG",
        "map_Kd -s 1 1 1 -o 0 0 -clamp off -mm 0 1 -imfchan l -blendu on b 1.png",
        "map_Kd b 1.png -bm 1 -o 0",
        "map_Kd C:\\\\art\\\\b 1.png",
        "map_Kd b%201.png",
        "map_Kd -s 1 1 \\\r\n  b 1.png",
        "map_Kd /home/nobody/b 1.png",
        "map_Kd file:///D:/b 1.png",
    };
    for (size_t i = 0; i < TSR_COUNT_OF(LINES); i++)
        assert_int_equal(image_of(material(LINES[i]), TSR_MAP_COLOR), 'B');

    assert_floats(material("map_Kd -s 0 0 0 a.png")->maps[TSR_MAP_COLOR].uv_transform[0], 1, 0, 0);

    /* The file's v of 0 is our 1, and is to become its 0.25, which is our 0.75. */
    const tsr_map *map = &material("map_Kd -s 2 3 -o 0.5 0.25 -clamp on a.png")->maps[TSR_MAP_COLOR];
    assert_floats(map->uv_transform[0], 2, 0, 0.5);
    assert_floats(map->uv_transform[1], 0, 3, 0.75 - 3);
    assert_int_equal(map->texture->sampler.wrap[1], TSR_WRAP_CLAMP);
}

static void libraries_and_materials_are_named_in_many_ways(void **state) {
    (void)state;
    scratch_text("one.mtl", "newmtl Material #1\nKd 0 0 0\n");
    scratch_text("my two.mtl", "\xef\xbb\xbfNEWMTL \tMaterial #2 \r\nKd 0.5 0 0");
    static const char *const MODELS[] = {
        "mtllib one.mtl my two.mtl\nusemtl Material #2\n" FACE,
        "mtllib \"my two.mtl\" \"one.mtl\" # both\nusemtl \"Material #2\"\n" FACE,
        "mtllib one.mtl \\\n my two.mtl\nusemtl \\\n Material #2\n" FACE,
        "usemtl material  #2 # red\n" FACE "mtllib one.mtl\nMTLLIB .\\My Two.MTL\n",
    };
    for (size_t i = 0; i < TSR_COUNT_OF(MODELS); i++) {
        load(scratch_text("m.obj", MODELS[i]));
        assert_null(first_warning());
        assert_floats(part_of(0, 0)->material->color, 0.5, 0, 0);
    }
}

static void mistakes_are_named_and_placed(void **state) {
    (void)state;
    assert_refused(write_model("Kd 0,5 0,5 0,5"), TSR_ERR_INVALID,
                   "m.mtl:5: expected a number, found \"0,5\"");
    assert_refused(write_model("\nKd 1 0"), TSR_ERR_INVALID, "m.mtl:6: the line has too few numbers");
    assert_refused(write_model("Kd 1 \\\n0 0\nNs x"), TSR_ERR_INVALID, "m.mtl:7: expected a number");
    assert_refused(write_model("map_Kd c.png"), TSR_ERR_IO,
                   "c.png: cannot read: No such file or directory; --allow-missing");
    assert_contains(load_error.message, "m.mtl:5: ");
    assert_refused(scratch_text("m.obj", "\nmtllib no.mtl\n" FACE), TSR_ERR_IO,
                   "no.mtl: cannot read: No such file or directory; --allow-missing");
    assert_contains(load_error.message, "m.obj:2: ");
    assert_refused(write_model("Kd\u00a01 0 0"), TSR_ERR_INVALID, "m.mtl:5: a no-break space");
    scratch_text("m.mtl", "404: Not Found");
    assert_refused(scratch_path("m.obj"), TSR_ERR_INVALID,
                   "m.mtl: not an MTL file: it has no newmtl; --allow-missing");
    scratch_text("m.mtl", "");
    assert_refused(scratch_path("m.obj"), TSR_ERR_INVALID, "m.mtl: the file is empty; --allow-missing");
}

static void a_model_is_never_wholly_invisible(void **state) {
    (void)state;
    const tsr_material *m = material("d 0");
    assert_true(m->opacity == 1 && m->alpha_mode == TSR_ALPHA_OPAQUE);
    load(scratch_text("m.obj", "mtllib m.mtl\nusemtl m\n" FACE "usemtl after\nf 3 2 1\n"));
    assert_near(part_of(0, 0)->material->opacity, 0, 0);
    assert_contains(first_warning(), "\"m\" has d 0, so it is invisible");
}

/* Grey TGA files of one row. */
#define GREY_ROW(width) 0, 0, 3, [12] = (width), 0, 1, 0, 8, 0x20

static void assert_joined(const tsr_material *m, const uint8_t *pixels, size_t size) {
    const tsr_texture *texture = m->maps[TSR_MAP_METAL_ROUGHNESS].texture;
    tsr_image image = {0};
    assert_int_equal(m->type, TSR_MATERIAL_PBR);
    assert_true(texture->make_image(texture, &image, &load_error));
    assert_int_equal(4 * image.width * image.height, size);
    assert_memory_equal(image.pixels, pixels, size);
    tsr_image_free(&image);
}

static void roughness_and_metal_maps_are_joined(void **state) {
    (void)state;
    scratch_file("r.tga", (uint8_t[]){GREY_ROW(2), 10, 20}, 20);
    scratch_file("m.tga", (uint8_t[]){GREY_ROW(1), 30}, 19);
    const tsr_material *m = material("Pm 0\nmap_Pm m.tga\nmap_Pr r.tga");
    assert_floats(((float[]){m->roughness, m->metallic}), 1, 1);
    assert_joined(m, (uint8_t[]){255, 10, 30, 255, 255, 20, 30, 255}, 8);
    m = material("Pr 0.25\nmap_Pm m.tga");
    assert_floats(((float[]){m->roughness, m->metallic}), 0.25, 1);
    assert_joined(m, (uint8_t[]){255, 255, 30, 255}, 4);
    m = material("Pm 0.75\nmap_Pr r.tga");
    assert_floats(((float[]){m->roughness, m->metallic}), 1, 0.75);
    assert_joined(m, (uint8_t[]){255, 10, 255, 255, 255, 20, 255, 255}, 8);
}

static void a_name_may_be_in_the_code_page_of_windows(void **state) {
    (void)state;
    scratch_text("b\u00e9ton.png", "C");
    assert_int_equal(image_of(material("map_Kd b\xe9ton.png"), TSR_MAP_COLOR), 'C');
}

static void the_only_texture_needs_no_usemtl(void **state) {
    (void)state;
    scratch_text("a.png", "A");
    scratch_text("m.mtl", "newmtl m\nmap_Kd a.png\n");
    load(scratch_text("m.obj", "mtllib m.mtl\n" FACE));
    assert_int_equal(image_of(part_of(0, 0)->material, TSR_MAP_COLOR), 'A');
    scratch_text("m.mtl", "newmtl m\nKd 1 0 0\n");
    load(scratch_path("m.obj"));
    assert_null(part_of(0, 0)->material);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_linear_and_phong),
        cmocka_unit_test(opacity_has_one_sensible_reading),
        cmocka_unit_test(maps_fill_their_slots),
        cmocka_unit_test(a_map_is_named_in_many_ways),
        cmocka_unit_test(libraries_and_materials_are_named_in_many_ways),
        cmocka_unit_test(mistakes_are_named_and_placed),
        cmocka_unit_test(a_model_is_never_wholly_invisible),
        cmocka_unit_test(roughness_and_metal_maps_are_joined),
        cmocka_unit_test(a_name_may_be_in_the_code_page_of_windows),
        cmocka_unit_test(the_only_texture_needs_no_usemtl),
    };
    return cmocka_run_group_tests(tests, NULL, free_model);
}
