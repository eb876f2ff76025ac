"""Small models with random weights, and the manual's examples."""

import runpy
from pathlib import Path

import torch
from torch import nn

EXAMPLES = Path(__file__).resolve().parents[2] / "docs" / "examples"


def example(name, **options):
    """The globals that the example leaves."""
    return runpy.run_path(str(EXAMPLES / f"{name}.py"), **options)


class Function(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, *args):
        return self.function(*args)


def convolution(inputs, outputs, size=3, **options):
    layer = nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False, **options)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class InvertedResidual(nn.Module):
    def __init__(self, inputs, outputs, stride):
        super().__init__()
        wide = 6 * inputs
        self.is_residual = stride == 1 and inputs == outputs
        self.layers = nn.Sequential(
            convolution(inputs, wide, 1),
            convolution(wide, wide, stride=stride, groups=wide),
            nn.Conv2d(wide, outputs, 1),
        )

    def forward(self, x):
        return x + self.layers(x) if self.is_residual else self.layers(x)


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.down = nn.ModuleList([convolution(3, 8), convolution(8, 16), convolution(16, 32)])
        self.up = nn.ModuleList([convolution(48, 16), convolution(24, 8)])

    def forward(self, x):
        skips = []
        for layer in self.down[:-1]:
            skips.append(layer(x))
            x = nn.functional.max_pool2d(skips[-1], 2)
        x = self.down[-1](x)
        for layer in self.up:
            x = layer(torch.cat([nn.functional.interpolate(x, scale_factor=2), skips.pop()], 1))
        return x


def mobile_net():
    blocks = [(8, 12, 2), (12, 12, 1), (12, 16, 2), (16, 16, 1)]
    model = nn.Sequential(
        convolution(3, 8, stride=2),
        *(InvertedResidual(*block) for block in blocks),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(16, 10),
    )
    return model.eval(), (torch.randn(1, 3, 64, 64),)


def u_net():
    return UNet().eval(), (torch.randn(1, 3, 32, 32),)


def transformer():
    layers = [nn.TransformerEncoderLayer(64, 4, 256, batch_first=True) for _ in range(2)]
    return nn.Sequential(*layers).eval(), (torch.randn(1, 48, 64),)


MODELS = {"MobileNet": mobile_net, "U-Net": u_net, "Transformer": transformer}
