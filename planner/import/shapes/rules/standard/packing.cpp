// Small codes packed into words, and quantised blocks.

#include <array>
#include <bit>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

SymInt& packed_extent(const Call& call, Shape& shape) {
  return shape[axis_index(call.int_attribute("axis", -1), shape.size())];
}

/// The bits that hold `count` codes. Each group of codes is one number, whose digits they are.
SymInt packed_bits(const Call& call, SymInt count) {
  if (call.find_attribute("radix") == nullptr) {
    const std::int64_t bits = call.int_attribute("bits");
    require(bits >= 1 && bits <= 8, "'bits' must be from 1 to 8");
    return times(count, bits);
  }
  const std::int64_t radix = call.int_attribute("radix");
  const std::int64_t group_size = call.int_attribute("group_size");
  require(radix >= 2 && radix <= 256, "'radix' must be from 2 to 256");
  SymInt numbers = 1;
  for (std::int64_t digit = 0; digit < group_size; ++digit) numbers = times(numbers, radix);
  const auto group_bits = std::bit_width((numbers - 1).as_index());
  return times(divide_up(count, group_size), group_bits);
}

void pack(Call& call) {
  const Dtype word = type_attribute(call, "output_type").value_or(Dtype::u8);
  require(word == Dtype::u8 || word == Dtype::u32, "'output_type' must be UINT8 or UINT32");
  call.set_type(0, word);
  Shape shape = call.shape(0);
  SymInt& extent = packed_extent(call, shape);
  extent = divide_up(packed_bits(call, extent), bits_of(word));
  call.set_shape(0, shape);
}

Shape unpacked_shape(const Call& call) {
  Shape shape = call.shape(0);
  packed_extent(call, shape) = call.scalar_int(1);
  return shape;
}

void dequantize_packed(Call& call) {
  call.set(0, type_attribute(call, "output_dtype").value_or(Dtype::f32),
           call.ints_attribute("shape"));
}

}  // namespace

Family packing_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"DequantizePacked", dequantize_packed},
      {"Pack", pack},
      {"Unpack", typed<Dtype::u8, unpacked_shape>},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
