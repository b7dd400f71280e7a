extern "C" {
#include "draco.h"
#include "base/limit.h"
tsr_draco_decoder tsr_draco_decode;
}

#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/compression/point_cloud/point_cloud_kd_tree_decoder.h>
#include <draco/compression/point_cloud/point_cloud_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <cstdio>
#include <stdexcept>

namespace {

using headings = std::vector<draco::GeometryAttribute>;

/* Draco fills memory for the counts at the start of the data before it reads on. */
void check_counts(draco::DecoderBuffer start, bool is_mesh, size_t most, tsr_draco_budget *has_room) {
    enum { BYTES_PER_ELEMENT = 64 };
    const bool are_short = is_mesh && start.bitstream_version() >= DRACO_BITSTREAM_VERSION(2, 2);
    for (int i = 0; i < (is_mesh ? 2 : 1); i++) {
        uint32_t count = 0;
        if ((are_short ? draco::DecodeVarint(&count, &start) : start.Decode(&count)) && count > most)
            throw std::runtime_error("it claims " + std::to_string(count) + " vertices or triangles");
        if (!has_room(size_t{count} * BYTES_PER_ELEMENT)) throw std::bad_alloc();
    }
}

template <class base> struct watched_decoder : base {
    size_t most_elements;
    tsr_draco_budget *has_room;
    headings noted;

    bool DecodeGeometryData() override {
        check_counts(*this->buffer(), this->GetGeometryType() == draco::TRIANGULAR_MESH, most_elements,
                     has_room);
        return base::DecodeGeometryData();
    }

    /* An attribute that is left quantized loses its id and type, so they are noted before that. */
    bool DecodeAllAttributes() override {
        for (int i = 0; i < this->point_cloud()->num_attributes(); i++)
            noted.push_back(*this->point_cloud()->attribute(i));
        return base::DecodeAllAttributes();
    }
};

void check(const draco::Status &status) {
    if (!status.ok()) throw std::runtime_error(status.error_msg_string());
}

template <class base>
headings decode_with(draco::DecoderBuffer *buffer, draco::Mesh *mesh, tsr_draco_budget *has_room) {
    draco::DecoderOptions options;
    options.SetGlobalBool("skip_attribute_transform", true);
    watched_decoder<base> decoder;
    decoder.most_elements =
        TSR_DRACO_FREE_ELEMENTS + TSR_DRACO_ELEMENTS_PER_BYTE * static_cast<size_t>(buffer->remaining_size());
    decoder.has_room = has_room;
    check(decoder.Decode(options, buffer, mesh));
    return decoder.noted;
}

headings decode(draco::DecoderBuffer *buffer, draco::Mesh *mesh, tsr_draco_budget *has_room) {
    draco::DecoderBuffer start = *buffer;
    draco::DracoHeader header;
    check(draco::PointCloudDecoder::DecodeHeader(&start, &header));
    if (header.encoder_type == draco::TRIANGULAR_MESH)
        return header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING
                   ? decode_with<draco::MeshEdgebreakerDecoder>(buffer, mesh, has_room)
                   : decode_with<draco::MeshSequentialDecoder>(buffer, mesh, has_room);
    return header.encoder_method == draco::POINT_CLOUD_KD_TREE_ENCODING
               ? decode_with<draco::PointCloudKdTreeDecoder>(buffer, mesh, has_room)
               : decode_with<draco::PointCloudSequentialDecoder>(buffer, mesh, has_room);
}

float largest_of(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8: return INT8_MAX;
    case draco::DT_UINT8: return UINT8_MAX;
    case draco::DT_INT16: return INT16_MAX;
    case draco::DT_UINT16: return UINT16_MAX;
    default: return 0;
    }
}

tsr_draco_attribute describe(const draco::GeometryAttribute &heading,
                             const draco::PointAttribute &attribute) {
    tsr_draco_attribute out = {};
    out.id = heading.unique_id();
    out.width = std::min<size_t>(attribute.num_components(), 4);
    out.largest = largest_of(heading.data_type());
    out.is_normalized = heading.normalized();
    draco::AttributeQuantizationTransform quantization;
    draco::AttributeOctahedronTransform octahedron;
    if (quantization.InitFromAttribute(attribute)) {
        out.coding = TSR_DRACO_QUANTIZED;
        out.bits = quantization.quantization_bits();
        out.range = quantization.range();
        std::copy_n(quantization.min_values().begin(), out.width, out.least);
    } else if (octahedron.InitFromAttribute(attribute)) {
        out.coding = TSR_DRACO_OCTAHEDRAL;
        out.bits = octahedron.quantization_bits();
        out.width = 3;
    }
    return out;
}

void copy_values(const draco::PointAttribute &attribute, size_t point_count, const tsr_draco_attribute &out) {
    /* A plain copy of the heading, to read integers as they are. */
    draco::GeometryAttribute values = attribute;
    values.set_normalized(false);
    if (!attribute.is_mapping_identity() && attribute.indices_map_size() < point_count)
        throw std::runtime_error("an attribute lacks points");
    for (draco::PointIndex point(0); point < point_count; ++point) {
        const draco::AttributeValueIndex index = attribute.mapped_index(point);
        if (index.value() >= attribute.size() || !values.ConvertValue(index, static_cast<int8_t>(out.width),
                                                                      out.values + point.value() * out.width))
            throw std::runtime_error("an attribute lacks values");
    }
}

} // namespace

bool tsr_draco_decode(const uint8_t *data, size_t size, tsr_draco_allocator *allocate, void *owner,
                      tsr_draco_budget *has_room, tsr_draco_mesh *out) try {
    const auto make_room = [&](auto *&items, size_t count) {
        items = static_cast<decltype(+items)>(allocate(owner, count, sizeof *items));
        if (!items) throw std::bad_alloc();
    };
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(data), size);
    draco::Mesh mesh;
    const headings noted = decode(&buffer, &mesh, has_room);

    out->point_count = mesh.num_points();
    if (mesh.num_faces()) make_room(out->indices, 3 * size_t{mesh.num_faces()});
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
        for (const draco::PointIndex &corner : mesh.face(face))
            out->indices[out->index_count++] = corner.value();
    make_room(out->attributes, noted.size());
    for (const draco::GeometryAttribute &heading : noted) {
        const draco::PointAttribute &attribute = *mesh.attribute(static_cast<int>(out->attribute_count));
        tsr_draco_attribute &copy = out->attributes[out->attribute_count++] = describe(heading, attribute);
        make_room(copy.values, out->point_count * copy.width);
        copy_values(attribute, out->point_count, copy);
    }
    return true;
} catch (const std::bad_alloc &) {
    out->lacks_memory = true;
    return false;
} catch (const std::exception &failure) {
    snprintf(out->failure, sizeof out->failure, "%s", failure.what());
    return false;
}
