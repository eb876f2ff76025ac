import huggingface_hub
import onnx_example


class RealModelTest(onnx_example.OnnxExampleTest):
    def test_minilm(self):
        model = huggingface_hub.hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
        self.check_model(model, {"batch_size": 2, "sequence_length": 32})
