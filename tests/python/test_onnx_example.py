import onnx_example
from onnx_example import save_model

import memplan

CNN = """
<ir_version: 9, opset_import: ["": 20]>
cnn (float[batch, 4, 8, 8] x) => (float[batch, 10] y) {
    stem = Conv<pads = [1, 1, 1, 1]>(x, k1)
    skip = Relu(stem)
    wide = Conv<pads = [1, 1, 1, 1]>(skip, k2)
    deep = Conv<pads = [1, 1, 1, 1]>(wide, k1)
    joined = Add(deep, skip)
    pooled = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(joined)
    flat = Flatten(pooled)
    scores = MatMul(flat, dense)
    y = Tanh(scores)
}
"""

ATTENTION = """
<ir_version: 9, opset_import: ["": 20]>
attention (int64[batch, 6] ids) => (float[batch, 96] y) {
    x = Gather(table, ids)
    q = MatMul(x, wq)
    k = MatMul(x, wk)
    turned = Transpose<perm = [0, 2, 1]>(k)
    scores = MatMul(q, turned)
    weights = Softmax(scores)
    mixed = MatMul(weights, q)
    joined = Add(mixed, x)
    batch_only = Shape<end = 1>(ids)
    rest = Constant<value_ints = [-1]>()
    shape = Concat<axis = 0>(batch_only, rest)
    y = Reshape(joined, shape)
}
"""

TYPES = """
<ir_version: 9, opset_import: ["": 20]>
types (float16[64] h, double[64] d, int32[4] i, bool[4] b)
    => (float16[64] curve, double[64] some_nan, int32[4] picked) {
    grown = Exp(h)
    curve = Sin(grown)
    some_nan = Sqrt(d)
    twice = Add(i, i)
    picked = Where(b, twice, i)
}
"""


class SmallModelTest(onnx_example.OnnxExampleTest):
    def setUp(self):
        super().setUp()
        self.model = self.folder / "model.onnx"

    def test_a_cnn(self):
        weights = {"k1": (4, 4, 3, 3), "k2": (4, 4, 3, 3), "dense": (64, 10)}
        self.check_model(save_model(self.model, CNN, weights, scale=1 / 8), {"batch": 2})

    def test_attention(self):
        weights = {"table": (2, 16), "wq": (16, 16), "wk": (16, 16)}
        self.check_model(save_model(self.model, ATTENTION, weights, scale=1 / 8), {"batch": 3})

    def test_other_types_and_nan(self):
        model, plan = save_model(self.model, TYPES), self.folder / "plan.json"
        memplan.plan(model, alias="all").save(plan)
        self.assertIn("bytes match", self.run_example(model, plan))
