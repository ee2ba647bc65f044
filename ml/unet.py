"""The U-Net of Ronneberger, Fischer and Brox, for any subject."""

import torch
from torch import nn
from torch.nn import functional


class UNet(nn.Module):
    """Logits at the input's own size, whatever that is. The original has `width=64`.

    Unlike the original it pads its convolutions, and it has group norm, which also works with the small batches of
    a small data set and acts the same in training and in use.
    """

    def __init__(self, in_channels: int, out_channels: int, width: int = 16, depth: int = 4) -> None:
        super().__init__()
        widths = [width * 2**level for level in range(depth + 1)]
        self.down = nn.ModuleList(_block(a, b) for a, b in zip([in_channels, *widths], widths, strict=False))
        self.enlarge = nn.ModuleList(nn.ConvTranspose2d(2 * each, each, 2, stride=2) for each in widths[-2::-1])
        self.up = nn.ModuleList(_block(2 * each, each) for each in widths[-2::-1])
        self.head = nn.Conv2d(width, out_channels, 1)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        rows, columns = images.shape[-2:]
        multiple = 2 ** len(self.up)
        features = functional.pad(images, (0, -columns % multiple, 0, -rows % multiple), mode="replicate")
        skips = []
        for level, block in enumerate(self.down):
            features = block(functional.max_pool2d(features, 2) if level else features)
            skips.append(features)
        for enlarge, block, skip in zip(self.enlarge, self.up, skips[-2::-1], strict=True):
            features = block(torch.cat([skip, enlarge(features)], dim=1))
        logits: torch.Tensor = self.head(features)
        return logits[..., :rows, :columns]


def _block(in_channels: int, out_channels: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for channels in (in_channels, out_channels):
        norm = nn.GroupNorm(4 if out_channels % 4 == 0 else 1, out_channels)
        layers += [nn.Conv2d(channels, out_channels, 3, padding=1, bias=False), norm, nn.ReLU(inplace=True)]
    return nn.Sequential(*layers)
