import samples


class TorchSampleTest(samples.SampleTest):
    def test_every_sample_that_needs_torch_runs(self):
        self.assertGreater(self.run_pages({"torch"}), 4)
