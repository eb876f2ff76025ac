#include <algorithm>
#include <array>

#include "import/mxnet/operators.hpp"

namespace memplan::mxnet {
namespace {

/// MXNet's promotion: a real type wins over an integer, and otherwise the wider wins.
Dtype promoted(Dtype a, Dtype b) {
  if (a == b || b == Dtype::boolean) return a;
  if (a == Dtype::boolean) return b;
  if (shapes::is_real(a) != shapes::is_real(b)) return shapes::is_real(a) ? a : b;
  const bool mixes_signs = (a == Dtype::u8 && b == Dtype::i8) || (a == Dtype::i8 && b == Dtype::u8);
  if (mixes_signs) return Dtype::i32;
  return shapes::bits_of(a) >= shapes::bits_of(b) ? a : b;
}

Dtype as_real(Dtype dtype) { return shapes::is_real(dtype) ? dtype : Dtype::f32; }

Shape broadcast_inputs(const Operation& op) {
  Shape shape = op.shape(0);
  for (std::size_t i = 1; i < op.input_count(); ++i) shape = shapes::broadcast(shape, op.shape(i));
  return shape;
}

Dtype common_dtype(const Operation& op) {
  // The older operators take one type throughout.
  if (!op.is_numpy()) return op.dtype(op.leading_input());
  Dtype dtype = op.dtype(0);
  for (std::size_t i = 1; i < op.input_count(); ++i) dtype = promoted(dtype, op.dtype(i));
  return dtype;
}

/// Any of the inputs settles the others, such as the first state of an unrolled RNN.
void same_shapes(Operation& op) {
  const std::size_t known = op.leading_input();
  const Shape shape = op.shape(known);
  for (std::size_t i = 0; i < op.input_count(); ++i) op.expect(i, shape, op.dtype(known));
  op.add_output(shape, op.dtype(known));
}

void broadcasting(Operation& op) { op.add_output(broadcast_inputs(op), common_dtype(op)); }

/// The older operators keep an integer type, where NumPy's give a real one since this release.
template <std::int64_t version>
void real_since(Operation& op) {
  const Dtype dtype = common_dtype(op);
  const bool gives_real = op.is_numpy() && op.symbol().version >= version;
  if (op.is_numpy() && !gives_real && !shapes::is_real(dtype)) op.mark_revised();
  op.add_output(broadcast_inputs(op), gives_real ? as_real(dtype) : dtype);
}

constexpr auto quotient = real_since<0>;
constexpr auto real_function = real_since<20000>;

/// The older operators answer in their input's type.
void predicate(Operation& op) {
  op.add_output(broadcast_inputs(op), op.is_numpy() ? Dtype::boolean : op.dtype(0));
}

/// Since 1.7 a file says whether the scalar is an integer, and one that is not widens an integer.
void with_scalar(Operation& op) {
  const bool is_integer = op.attributes().flag("is_int", true);
  Dtype dtype = op.dtype(0);
  if (dtype == Dtype::boolean) dtype = Dtype::i64;
  op.add_output(op.shape(0), is_integer || shapes::is_real(dtype) ? dtype : Dtype::f64);
}

void where(Operation& op) {
  // The older operator also takes a condition with one element for each row.
  const Shape shape = op.is_numpy() ? broadcast_inputs(op) : op.shape(1);
  op.add_output(shape, op.dtype(1));
}

void cast(Operation& op) {
  require(op.attributes().has("dtype"), "the attribute 'dtype' is missing");
  const Dtype dtype = op.attributes().dtype("dtype", op.dtype(0));
  op.add_output(op.shape(0), dtype);
  op.set_view(dtype == op.dtype(0));
}

/// Since 1.8, mixed precision leaves integers and doubles as they are.
bool amp_skips(const Operation& op, std::size_t input) {
  const Dtype dtype = op.dtype(input);
  return op.symbol().version >= 10800 && (!shapes::is_real(dtype) || dtype == Dtype::f64);
}

void amp_cast(Operation& op) {
  if (amp_skips(op, 0)) {
    identity(op);
  } else {
    cast(op);
  }
}

void amp_multicast(Operation& op) {
  const bool narrows = op.attributes().flag("cast_narrow");
  Dtype dtype = Dtype::undefined;
  for (std::size_t i = 0; i < op.input_count(); ++i) {
    if (amp_skips(op, i)) {
      op.mark_revised();
      continue;
    }
    const Dtype other = op.dtype(i);
    if (dtype == Dtype::undefined) dtype = other;
    require(other == dtype || (shapes::is_real(other) && shapes::is_real(dtype)),
            "releases differ in how it converts integers");
    if ((shapes::bits_of(other) < shapes::bits_of(dtype)) == narrows) dtype = other;
  }
  for (std::size_t i = 0; i < op.input_count(); ++i) {
    op.add_output(op.shape(i), amp_skips(op, i) ? op.dtype(i) : dtype);
  }
}

/// `Activation` and `LeakyReLU`, by their `act_type`.
void activate(Operation& op, std::string_view kind) {
  using Equivalent = std::pair<std::string_view, std::string_view>;
  static constexpr auto equivalents = std::to_array<Equivalent>({{"relu", "Relu"},
                                                                 {"sigmoid", "Sigmoid"},
                                                                 {"tanh", "Tanh"},
                                                                 {"softrelu", "Softplus"},
                                                                 {"softsign", "Softsign"},
                                                                 {"mish", "Mish"},
                                                                 {"leaky", "LeakyRelu"},
                                                                 {"rrelu", "LeakyRelu"},
                                                                 {"prelu", "PRelu"},
                                                                 {"elu", "Elu"},
                                                                 {"selu", "Selu"},
                                                                 {"gelu", "Gelu"},
                                                                 {"gelu_erf", "Gelu"},
                                                                 {"gelu_tanh", "Gelu"}});
  const auto found = std::ranges::find(equivalents, kind, &Equivalent::first);
  if (found != equivalents.end()) op.set_onnx_type(found->second);
  like_input(op);
}

void activation(Operation& op) { activate(op, op.attributes().text("act_type")); }

void leaky_relu(Operation& op) {
  const std::string_view kind = op.attributes().text("act_type", "leaky");
  const Shape& shape = op.shape(0);
  if (kind == "prelu" && shape.size() > 1) op.suggest(1, {shape[1]});
  activate(op, kind);
  if (kind != "rrelu") return;
  op.add_hidden_output(shape);
  op.set_random();
}

}  // namespace

Family elementwise_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"Activation _npx_activation", activation},
      {"LeakyReLU _npx_leaky_relu", leaky_relu},
      {"Cast cast _npi_cast _npx_cast", cast, "Cast"},
      {"amp_cast _npi_amp_cast", amp_cast, "Cast"},
      {"amp_multicast _npi_amp_multicast", amp_multicast},
      {"where _npi_where _npi_where_lscalar _npi_where_rscalar", where, "Where"},

      {"elemwise_add _Plus _plus _add _grad_add", same_shapes, "Add"},
      {"elemwise_sub _Minus _minus _sub", same_shapes, "Sub"},
      {"elemwise_mul _Mul _mul", same_shapes, "Mul"},
      {"elemwise_div _Div _div", same_shapes, "Div"},
      {"_Mod _mod", same_shapes, "Mod"},
      {"_Power _power", same_shapes, "Pow"},
      {"_Maximum _maximum", same_shapes, "Max"},
      {"_Minimum _minimum", same_shapes, "Min"},
      {"_Hypot _hypot", same_shapes},
      {"add_n ElementWiseSum", same_shapes, "Sum"},

      {"broadcast_add broadcast_plus _npi_add", broadcasting, "Add"},
      {"broadcast_sub broadcast_minus _npi_subtract", broadcasting, "Sub"},
      {"broadcast_mul _npi_multiply", broadcasting, "Mul"},
      {"broadcast_div _npi_true_divide", quotient, "Div"},
      {"broadcast_mod _npi_mod", broadcasting, "Mod"},
      {"broadcast_power _npi_power", broadcasting, "Pow"},
      {"broadcast_maximum _npi_maximum", broadcasting, "Max"},
      {"broadcast_minimum _npi_minimum", broadcasting, "Min"},
      {"broadcast_hypot _npi_hypot _npi_arctan2", real_function},

      {"_plus_scalar _PlusScalar _npi_add_scalar", with_scalar, "Add"},
      {"_minus_scalar _MinusScalar _npi_subtract_scalar", with_scalar, "Sub"},
      {"_rminus_scalar _RMinusScalar _npi_rsubtract_scalar", with_scalar, "Sub"},
      {"_mul_scalar _MulScalar _npi_multiply_scalar", with_scalar, "Mul"},
      {"_div_scalar _DivScalar _rdiv_scalar _RDivScalar", with_scalar, "Div"},
      {"_npi_true_divide_scalar _npi_rtrue_divide_scalar", quotient, "Div"},
      {"_mod_scalar _ModScalar _npi_mod_scalar", with_scalar, "Mod"},
      {"_rmod_scalar _RModScalar _npi_rmod_scalar", with_scalar, "Mod"},
      {"_power_scalar _PowerScalar _npi_power_scalar", with_scalar, "Pow"},
      {"_rpower_scalar _RPowerScalar _npi_rpower_scalar", with_scalar, "Pow"},
      {"_maximum_scalar _MaximumScalar _npi_maximum_scalar", with_scalar, "Max"},
      {"_minimum_scalar _MinimumScalar _npi_minimum_scalar", with_scalar, "Min"},

      {"_equal _equal_scalar broadcast_equal _npi_equal _npi_equal_scalar", predicate, "Equal"},
      {"_not_equal _not_equal_scalar broadcast_not_equal _npi_not_equal _npi_not_equal_scalar",
       predicate, "Equal"},
      {"_greater _greater_scalar broadcast_greater _npi_greater _npi_greater_scalar", predicate,
       "Greater"},
      {"_greater_equal _greater_equal_scalar broadcast_greater_equal _npi_greater_equal "
       "_npi_greater_equal_scalar",
       predicate, "GreaterOrEqual"},
      {"_lesser _lesser_scalar broadcast_lesser _npi_less _npi_less_scalar", predicate, "Less"},
      {"_lesser_equal _lesser_equal_scalar broadcast_lesser_equal _npi_less_equal "
       "_npi_less_equal_scalar",
       predicate, "LessOrEqual"},
      {"_logical_and _logical_and_scalar broadcast_logical_and _npi_logical_and", predicate, "And"},
      {"_logical_or _logical_or_scalar broadcast_logical_or _npi_logical_or", predicate, "Or"},
      {"_logical_xor _logical_xor_scalar broadcast_logical_xor _npi_logical_xor", predicate, "Xor"},
      {"logical_not _npi_logical_not", predicate, "Not"},
      {"_npi_isnan _npi_isinf _npi_isfinite", predicate},

      {"abs _npi_abs _npi_absolute", like_input, "Abs"},
      {"ceil _npi_ceil", like_input, "Ceil"},
      {"clip _npi_clip", like_input, "Clip"},
      {"_contrib_div_sqrt_dim", like_input, "Div"},
      {"erf _npx_erf", like_input, "Erf"},
      {"floor _npi_floor", like_input, "Floor"},
      {"hard_sigmoid", like_input, "HardSigmoid"},
      {"negative _npi_negative", like_input, "Neg"},
      {"reciprocal _npi_reciprocal", like_input, "Reciprocal"},
      {"relu _npx_relu", like_input, "Relu"},
      {"round rint _npi_rint _npi_around", like_input, "Round"},
      {"sigmoid _npx_sigmoid", like_input, "Sigmoid"},
      {"sign _npi_sign", like_input, "Sign"},
      {"softsign", like_input, "Softsign"},
      {"square _npi_square", like_input, "Pow"},
      {"fix trunc _npi_fix _npi_trunc erfinv gamma gammaln log_sigmoid smooth_l1 _npx_smooth_l1",
       like_input},
      {"mish", like_input, "Mish"},

      {"exp _npi_exp", real_function, "Exp"},
      {"log log2 log10 _npi_log _npi_log2 _npi_log10", real_function, "Log"},
      {"sqrt _npi_sqrt", real_function, "Sqrt"},
      {"rsqrt cbrt rcbrt _npi_cbrt", real_function, "Pow"},
      {"sin _npi_sin", real_function, "Sin"},
      {"cos _npi_cos", real_function, "Cos"},
      {"tan _npi_tan", real_function, "Tan"},
      {"sinh _npi_sinh", real_function, "Sinh"},
      {"cosh _npi_cosh", real_function, "Cosh"},
      {"tanh _npi_tanh", real_function, "Tanh"},
      {"arcsin _npi_arcsin", real_function, "Asin"},
      {"arccos _npi_arccos", real_function, "Acos"},
      {"arctan _npi_arctan", real_function, "Atan"},
      {"arcsinh _npi_arcsinh", real_function, "Asinh"},
      {"arccosh _npi_arccosh", real_function, "Acosh"},
      {"arctanh _npi_arctanh", real_function, "Atanh"},
      {"degrees radians _npi_degrees _npi_radians", real_function, "Mul"},
      {"expm1 log1p _npi_expm1 _npi_log1p", real_function},
  });
  return rules;
}

}  // namespace memplan::mxnet
